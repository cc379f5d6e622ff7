#include "cli/lcov/versions.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "system/subprocess.h"
#include "tracefile/fields.h"

/* The release whose behaviour is the default. Build systems choose their flags by it. */
#define DEFAULT_VERSION "2.5"

#define VERSION_LEAD "LCOV version "

struct version {
	uint32_t major;
	uint32_t minor;
};

/* `text` begins with MAJOR.MINOR. */
static bool parse_version(struct span text, struct version *version)
{
	const struct span major = span_cut(&text, '.');
	size_t digits = 0;

	while (digits < text.size && is_digit(text.data[digits]))
		digits++;
	return field_number(major, &version->major) &&
	       field_number(span_first(text, digits), &version->minor);
}

bool versions_find_1x(const struct request *request, const char **version, struct error *error)
{
	const char *const text = request_value(request, "lcov-version", DEFAULT_VERSION);
	struct version parsed;

	*version = parse_version(span_of(text), &parsed) && parsed.major == 1 ? text : NULL;
	return *version || strcmp(text, DEFAULT_VERSION) == 0 ||
	       fail_as(error, ERROR_USAGE,
		       VERSION_VARIABLE " is '%s', but covfold can pose only as lcov 1.x, such as "
					"1.16, or as " DEFAULT_VERSION,
		       text);
}

/* Parsers expect one dotted number, in the last word. Those that were written for 1.x often compare
 * that word with a list of releases, so it has no suffix then. */
void versions_print(const char *program, const char *version_1x)
{
	printf("%s: " VERSION_LEAD "%s\n", program,
	       version_1x ? version_1x : DEFAULT_VERSION "-" PACKAGE_NAME);
}

static bool is_another_program(const char *path)
{
	struct file_identity program;
	struct file_identity self;

	file_identify(AT_FDCWD, "/proc/self/exe", &self);
	return file_identify(AT_FDCWD, path, &program) == FILE_OTHER && access(path, X_OK) == 0 &&
	       !file_identity_match(&program, &self);
}

/* Sets *dialect and appends to `why`, unless the program at `path` turns out to be a covfold. */
static bool ask_genhtml(const char *path, enum dialect *dialect, struct buffer *why)
{
	struct buffer output = { 0 };
	struct version version;
	struct error unused;

	/* An installed genhtml 1.x has its version in its text. Perl takes longer to start than a
	 * small capture does to finish. */
	if (!file_read(path, &output, &unused) ||
	    !span_starts_with(buffer_span(&output), SPAN("#!")) ||
	    !strstr(buffer_string(&output), VERSION_LEAD "1.")) {
		output.size = 0;
		subprocess_run((const char *const[]){ path, "--version", NULL }, STDERR_FILENO,
			       &output);
	}

	const char *const lead = strstr(buffer_string(&output), VERSION_LEAD);
	const bool is_real = !lead || !strstr(lead, "-" PACKAGE_NAME);

	if (is_real && lead && parse_version(span_of(lead + strlen(VERSION_LEAD)), &version)) {
		if (version.major >= 2)
			*dialect = version.major == 2 && version.minor < 5 ? DIALECT_2_0
									   : DIALECT_FULL;
		buffer_printf(why, "%s is version %u.%u", path, (unsigned)version.major,
			      (unsigned)version.minor);
	} else if (is_real) {
		buffer_printf(why, "%s does not tell its version", path);
	}
	buffer_free(&output);
	return is_real;
}

enum dialect versions_dialect_for_genhtml(struct buffer *why)
{
	const char *const search_path = getenv("PATH");
	enum dialect dialect = DIALECT_PORTABLE;
	struct buffer path = { 0 };
	bool found = false;

	for (struct span rest = span_of(search_path ? search_path : ""); !found && rest.size > 0;) {
		const struct span directory = span_cut(&rest, ':');

		path.size = 0;
		buffer_add(&path, directory.size > 0 ? directory : SPAN("."));
		buffer_add(&path, SPAN("/genhtml"));
		found = is_another_program(buffer_string(&path)) &&
			ask_genhtml(path.data, &dialect, why);
	}
	if (!found)
		buffer_printf(why, "PATH has no genhtml of lcov's");
	buffer_free(&path);
	return dialect;
}
