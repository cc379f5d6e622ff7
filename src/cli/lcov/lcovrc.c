#include "cli/lcov/lcovrc.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lines.h"
#include "base/text_file.h"
#include "cli/lcov/versions.h"

enum { MOST_FILES = 1000, LARGEST_FILE = 16 << 20 };

/* An entry in the stack of files being read. The last is the innermost include. */
struct open_file {
	const char *path;
	struct file_identity identity;
	struct lines lines;
};

struct reader {
	struct request *request;
	problem_list *problems;
	struct error *error;
	VECTOR(struct open_file) files;
	uint32_t opened;
};

/* Returns the file and line of the current setting. With no open file, it came from --rc. */
static struct open_file place_of(const struct reader *reader)
{
	return reader->files.count > 0 ? reader->files.items[reader->files.count - 1]
				       : (struct open_file){ .path = "--rc" };
}

/* Fails with the text that `reader->error` already has, after the current file and line. */
static bool fail_here(const struct reader *reader)
{
	const struct open_file place = place_of(reader);
	const struct error cause = *reader->error;

	if (place.lines.number > 0)
		error_set(reader->error, ERROR_USAGE, "%s:%" PRIu32 ": %s", place.path,
			  place.lines.number, cause.text);
	return false;
}

static bool is_open(const struct reader *reader, const struct file_identity *identity)
{
	for (size_t i = 0; i < reader->files.count; i++)
		if (file_identity_match(&reader->files.items[i].identity, identity))
			return true;
	return false;
}

static bool include(struct reader *reader, const char *path)
{
	struct arena *const arena = &reader->request->arena;
	struct open_file file = { .path = arena_copy(arena, span_of(path)).data };
	struct span text;
	struct error cause;

	file_identify(AT_FDCWD, path, &file.identity);
	if (is_open(reader, &file.identity) || ++reader->opened > MOST_FILES) {
		problems_add(reader->problems, PROBLEM_LCOVRC_USAGE, place_of(reader).path,
			     place_of(reader).lines.number, "%s is included in a loop", path);
		return true;
	}

	if (!text_file_read(path, LARGEST_FILE, arena, &text, &cause)) {
		error_set(reader->error, ERROR_USAGE, "cannot read the config file %s: %s", path,
			  cause.text);
		return fail_here(reader);
	}
	file.lines = lines_of(text);
	*vector_push(&reader->files) = file;
	return true;
}

/* Replaces each $ENV{NAME}. Returns NULL if a variable is not set. */
static const char *expand(const struct reader *reader, struct span value)
{
	struct arena *const arena = &reader->request->arena;
	struct buffer text = { 0 };
	const char *setting = "";

	for (const char *at; setting && (at = span_find(value, SPAN("$ENV{"))) &&
			     memchr(at, '}', (size_t)(value.data + value.size - at));) {
		buffer_add(&text, span_first(value, (size_t)(at - value.data)));
		value = span_after(value, (size_t)(at - value.data) + strlen("$ENV{"));

		const char *const name = arena_copy(arena, span_cut(&value, '}')).data;

		setting = getenv(name);
		if (setting)
			buffer_add(&text, span_of(setting));
		else
			problems_add(reader->problems, PROBLEM_LCOVRC_USAGE, place_of(reader).path,
				     place_of(reader).lines.number, "the variable %s is not set",
				     name);
	}
	buffer_add(&text, value);

	const char *const result = setting ? arena_copy(arena, buffer_span(&text)).data : NULL;

	buffer_free(&text);
	return result;
}

/* A file may hold keys for genhtml or for a later lcov, so only --rc warns of an unknown key. */
static bool apply(struct reader *reader, struct span key, const char *value)
{
	if (span_equal(key, SPAN("config_file")))
		return include(reader, value);

	const enum key_result result = keys_apply(key, value, reader->request, reader->error);

	if (result == KEY_UNKNOWN && reader->files.count == 0)
		problems_add(reader->problems, PROBLEM_IGNORED_SETTING, "--rc", 0, "%s",
			     reader->error->text);
	return result != KEY_REFUSED || fail_here(reader);
}

static bool read_line(struct reader *reader, struct span line)
{
	const struct span setting = span_trim(span_cut(&line, '#'));
	struct span value = setting;
	const struct span key = span_trim(span_cut(&value, '='));

	value = span_trim(value);
	if (setting.size == 0)
		return true;
	if (key.size == 0 || value.size == 0 || span_find(key, SPAN(" "))) {
		problems_add(reader->problems, PROBLEM_LCOVRC_FORMAT, place_of(reader).path,
			     place_of(reader).lines.number, "'%.*s' is not KEY = VALUE",
			     SPAN_ARGS(span_first(setting, 100)));
		return true;
	}

	const char *const expanded = expand(reader, value);

	return !expanded || apply(reader, key, expanded);
}

static bool read_open_files(struct reader *reader)
{
	while (reader->files.count > 0) {
		struct open_file *const file = &reader->files.items[reader->files.count - 1];
		struct span line;

		if (!lines_next(&file->lines, &line))
			reader->files.count--;
		else if (!read_line(reader, line))
			return false;
	}
	return true;
}

static bool read_default(struct reader *reader)
{
	const char *const places[][2] = { { getenv("HOME"), "/.lcovrc" },
					  { getenv("LCOV_HOME"), "/etc/lcovrc" },
					  { "", "/etc/lcovrc" },
					  { "", "/usr/local/etc/lcovrc" } };
	struct buffer path = { 0 };
	bool found = false;

	for (size_t i = 0; i < COUNT_OF(places) && !found; i++) {
		if (!places[i][0])
			continue;
		path.size = 0;
		buffer_printf(&path, "%s%s", places[i][0], places[i][1]);
		found = access(buffer_string(&path), R_OK) == 0;

		const int cause = errno;

		if (!found && file_exists(path.data))
			problems_add(reader->problems, PROBLEM_IGNORED_SETTING, path.data, 0, "%s",
				     strerror(cause));
	}

	const bool ok = !found || (include(reader, path.data) && read_open_files(reader));

	buffer_free(&path);
	return ok;
}

static bool read_rc(struct reader *reader, const char *setting)
{
	struct span value = span_of(setting);
	const struct span key = span_trim(span_cut(&value, '='));

	if (!strchr(setting, '='))
		return fail_as(reader->error, ERROR_USAGE, "--rc needs KEY=VALUE, not '%s'",
			       setting);
	return apply(reader, key, arena_copy(&reader->request->arena, span_trim(value)).data) &&
	       read_open_files(reader);
}

bool lcovrc_read(const struct request *flags, struct request *request, problem_list *problems,
		 struct error *error)
{
	const struct setting *const settings = flags->settings.items;
	const char *const version = getenv(VERSION_VARIABLE);
	struct reader reader = { .request = request, .problems = problems, .error = error };
	bool ok = request_find(flags, "config-file") || read_default(&reader);

	for (size_t i = 0; ok && i < flags->settings.count; i++)
		if (strcmp(settings[i].name, "config-file") == 0)
			ok = include(&reader, settings[i].value) && read_open_files(&reader);
	if (version && *version)
		request_add(request, "lcov-version", version, FROM_CONFIG);
	for (size_t i = 0; ok && i < flags->settings.count; i++)
		if (strcmp(settings[i].name, "rc") == 0)
			ok = read_rc(&reader, settings[i].value);
	vector_free(&reader.files);
	return ok;
}
