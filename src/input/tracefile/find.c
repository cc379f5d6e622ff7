#include "input/tracefile/find.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/scan.h"
#include "gcov/pairing.h"
#include "tracefile/survey.h"

#define STANDARD_INPUT "standard input"
#define SPOOL_STEP (256 * KIB)

struct finder {
	struct tracefile_list *inputs;
	const struct input_context *context;
	struct error *error;
	enum side side;
	string_list *builds;
};

static void add_input(const struct finder *finder, struct input_place place, uint64_t size)
{
	place.path = arena_copy(&finder->inputs->arena, span_of(place.path)).data;
	*vector_push(&finder->inputs->list) = (struct found_tracefile){ place, size, finder->side };
}

static void add_file(const struct finder *finder, const char *path, struct file_state found)
{
	add_input(finder, (struct input_place){ path, -1, 0, UINT64_MAX, found }, found.size);
}

static bool is_stopping(const struct finder *finder)
{
	return *pool_options(finder->context->pool)->stop;
}

/* Notes errno against an input. Returns false only if the cause was a signal, which ends the run.
 */
static bool unreadable(const struct finder *finder, const char *name)
{
	if (is_stopping(finder))
		return fail_as(finder->error, ERROR_INTERRUPTED, "interrupted");
	problems_add(finder->context->problems, PROBLEM_UNREADABLE, name, 0, "%s", strerror(errno));
	return true;
}

static int open_stream(const char *path)
{
	return strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
}

static bool spool(const struct finder *finder, int fd, const char *name)
{
	struct spool *const own = pool_spool(finder->context->pool);
	const uint64_t start = spool_position(own);

	for (bool more = true; more;) {
		if (is_stopping(finder) || !file_read_some(fd, &own->pending, SPOOL_STEP))
			return unreadable(finder, name);
		more = own->pending.size >= SPOOL_STEP;
		if (!spool_flush(own, finder->error))
			return false;
	}

	const struct extent copy = spool_since(own, start);

	add_input(finder,
		  (struct input_place){
			  name, own->spools->files.items[own->id], start, copy.size, { 0 } },
		  copy.size);
	return true;
}

static bool add_stream(const struct finder *finder, const char *path)
{
	const char *const name = strcmp(path, "-") == 0 ? STANDARD_INPUT : path;
	const int fd = open_stream(path);

	if (fd < 0)
		return unreadable(finder, name);

	const bool ok = spool(finder, fd, name);

	close(fd);
	return ok;
}

static void leave_to_builds(const struct finder *finder, const char *path)
{
	*vector_push(finder->builds) = arena_copy(&finder->inputs->arena, span_of(path)).data;
}

static bool scan_directory(const struct finder *finder, const char *path,
			   const char *const *suffixes, const char *pattern, struct scan *scan)
{
	const struct scan_rules rules = { .suffixes = suffixes,
					  .pattern = pattern,
					  .recursive = true };

	return scan_run(scan, finder->context->pool, &(string_list){ &path, 1, 1 }, &rules,
			finder->error);
}

/* A build directory may hold Texinfo manuals, whose names end in .info too. */
static void drop_manuals(file_list *files)
{
	size_t kept = 0;

	for (size_t i = 0; i < files->count; i++)
		if (survey_begins_as_tracefile(
			    &(struct input_place){ files->items[i].path, -1, 0, UINT64_MAX,
						   files->items[i].identity.state }))
			files->items[kept++] = files->items[i];
	files->count = kept;
}

/* A directory stands for its tracefiles. With none, or with --project and notes, it is a build. */
static bool add_directory(const struct finder *finder, const char *path)
{
	static const char *const suffixes[] = { ".info", ".info.gz", NULL };
	static const char *const notes_suffix[] = { NOTES_SUFFIX, NULL };
	const struct input_context *const context = finder->context;
	struct scan found = { 0 };
	struct scan notes = { 0 };
	const bool ok =
		scan_directory(finder, path, suffixes, context->settings->info_pattern, &found) &&
		(found.files.count == 0 ||
		 scan_directory(finder, path, notes_suffix, NULL, &notes));
	const bool is_build = finder->builds && notes.files.count > 0;

	if (notes.files.count > 0)
		drop_manuals(&found.files);
	if (finder->builds &&
	    (found.files.count == 0 || (is_build && context->settings->project))) {
		leave_to_builds(finder, path);
	} else if (ok && found.files.count == 0) {
		report_empty_input(context, path);
	} else {
		for (size_t i = 0; i < found.files.count; i++)
			add_file(finder, found.files.items[i].path,
				 found.files.items[i].identity.state);
		if (is_build)
			problems_add(context->problems, PROBLEM_BOTH_INPUTS, "", 0,
				     "%s was read for its tracefiles; --project would take the "
				     "build in it",
				     path);
	}
	scan_free(&found);
	scan_free(&notes);
	return ok;
}

static bool add_path(const struct finder *finder, const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0)
		return unreadable(finder, path);
	if (S_ISDIR(status.st_mode))
		return add_directory(finder, path);
	/* A worker has other descriptors, and so another /dev/fd. */
	if (!S_ISREG(status.st_mode) || span_starts_with(span_of(path), SPAN("/dev/fd/")))
		return add_stream(finder, path);
	if (finder->builds && is_file_of_build(path))
		leave_to_builds(finder, path);
	else
		add_file(finder, path, file_state_of(&status));
	return true;
}

/* A name is a pattern only if no file has it. */
static bool add_name(const struct finder *finder, const char *name)
{
	glob_t matches = { 0 };
	bool ok = true;

	if (strcmp(name, "-") == 0)
		return add_stream(finder, name);
	if (!strpbrk(name, "*?[") || file_exists(name))
		return add_path(finder, name);

	const int result = glob(name, 0, NULL, &matches);

	if (result == GLOB_NOSPACE)
		memory_exhausted();
	if (result != 0)
		problems_add(finder->context->problems, PROBLEM_UNREADABLE, name, 0,
			     "no file matches");
	for (size_t i = 0; ok && i < matches.gl_pathc; i++)
		ok = add_path(finder, matches.gl_pathv[i]);
	globfree(&matches);
	return ok;
}

static size_t count_findings(const struct finder *finder)
{
	return finder->inputs->list.count + finder->context->problems->count +
	       (finder->builds ? finder->builds->count : 0);
}

static bool add_listed(const struct finder *finder, const char *path, struct span text)
{
	const size_t before = count_findings(finder);

	span_skip(&text, BYTE_ORDER_MARK);
	while (text.size > 0) {
		const struct span line = span_trim(span_cut(&text, '\n'));

		if (line.size > 0 && line.data[0] != '#' &&
		    !add_name(finder, arena_copy(&finder->inputs->arena, line).data))
			return false;
	}
	if (count_findings(finder) == before)
		problems_add(finder->context->problems, PROBLEM_TRACEFILE_EMPTY, path, 0,
			     "the list names no tracefile");
	return true;
}

static bool add_list(const struct finder *finder, const char *path)
{
	const int fd = open_stream(path);
	struct buffer text = { 0 };
	const bool ok = fd >= 0 && file_read_some(fd, &text, FILE_SIZE_LIMIT)
				? add_listed(finder, path, buffer_span(&text))
				: unreadable(finder, path);

	if (fd >= 0)
		close(fd);
	buffer_free(&text);
	return ok;
}

bool tracefiles_find(struct tracefile_list *inputs, const string_list *operands, enum side side,
		     string_list *builds, const struct input_context *context, struct error *error)
{
	const struct finder finder = { inputs, context, error, side, builds };
	bool ok = true;

	for (size_t i = 0; ok && i < operands->count; i++) {
		const char *const operand = operands->items[i];

		ok = operand[0] == '@' && !file_exists(operand) ? add_list(&finder, operand + 1)
								: add_name(&finder, operand);
	}
	return ok;
}

void tracefiles_free(struct tracefile_list *inputs)
{
	vector_free(&inputs->list);
	arena_free(&inputs->arena);
}
