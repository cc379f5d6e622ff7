/* From the operands to tracefiles and builds: files, directories, globs, @lists and pipes. */
#include "run/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/lines.h"
#include "base/text_file.h"
#include "engine/scan.h"
#include "gcov/pairing.h"
#include "system/wildcard.h"
#include "tracefile/stream_start.h"
#include "tracefile/survey.h"
#include "llvm/magic.h"

#define STANDARD_INPUT "standard input"
#define FIRST_LOOK 256
#define SPOOL_STEP (256 * KIB)
#define LARGEST_LIST (256 * MIB)

struct finder {
	const struct inputs *inputs;
	struct operands *found;
	struct error *error;
	enum side side;
	string_list *builds; /* NULL where there can be none */
};

static void add_input(const struct finder *finder, struct input_place place, uint64_t size)
{
	place.path = arena_copy(&finder->found->arena, span_of(place.path)).data;
	*vector_push(&finder->found->tracefiles) =
		(struct found_tracefile){ place, size, finder->side };
}

static void add_file(const struct finder *finder, const char *path, struct file_state found)
{
	add_input(finder, (struct input_place){ path, -1, 0, UINT64_MAX, found }, found.size);
}

static bool is_stopping(const struct finder *finder)
{
	return *pool_options(finder->inputs->pool)->stop;
}

/* Reports an input as unreadable. Returns false only if a signal was the cause, which ends the run.
 */
static bool unreadable(const struct finder *finder, const char *name, const char *cause)
{
	if (is_stopping(finder))
		return fail_as(finder->error, ERROR_INTERRUPTED, "interrupted");
	problems_add(finder->inputs->problems, PROBLEM_UNREADABLE, name, 0, "%s", cause);
	return true;
}

/* The start is looked at each time that its size has doubled, so that a stream which is no
 * tracefile is refused before it fills the disk. */
static bool spool(const struct finder *finder, int fd, const char *name)
{
	struct spool *const own = pool_spool(finder->inputs->pool);
	struct input_place copy = { .path = name,
				    .fd = own->spools->files.items[own->id],
				    .offset = spool_position(own) };
	enum stream_start start = STREAM_UNDECIDED;

	for (uint64_t next_look = FIRST_LOOK;;) {
		const size_t step = start == STREAM_UNDECIDED
					    ? (size_t)smaller_of(next_look - copy.size, SPOOL_STEP)
					    : SPOOL_STEP;
		const size_t before = own->pending.size;

		if (is_stopping(finder) || !file_read_some(fd, &own->pending, step))
			return unreadable(finder, name, strerror(errno));

		const size_t size = own->pending.size - before;

		copy.size += size;
		if (!spool_flush(own, finder->error))
			return false;
		if (size < step)
			break;
		if (start == STREAM_UNDECIDED && copy.size == next_look) {
			start = stream_start_check(&copy, finder->inputs->problems);
			next_look *= 2;
		}
		if (start == STREAM_REFUSED)
			return true;
	}
	add_input(finder, copy, copy.size);
	return true;
}

static bool add_stream(const struct finder *finder, const char *path)
{
	const char *const name = strcmp(path, "-") == 0 ? STANDARD_INPUT : path;
	const int fd =
		strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return unreadable(finder, name, strerror(errno));

	const bool ok = spool(finder, fd, name);

	close(fd);
	return ok;
}

static void leave_to_builds(const struct finder *finder, const char *path)
{
	*vector_push(finder->builds) = arena_copy(&finder->found->arena, span_of(path)).data;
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

/* A directory stands for its tracefiles. With none, or with --project and the files of a build,
 * it is a build. */
static bool add_directory(const struct finder *finder, const char *path)
{
	static const char *const suffixes[] = { ".info", ".info.gz", NULL };
	static const char *const of_builds[] = { NOTES_SUFFIX, RAW_SUFFIX, INDEXED_SUFFIX, NULL };
	const struct inputs *const inputs = finder->inputs;
	const struct scan_rules rules = { .suffixes = suffixes,
					  .pattern = inputs->plan->search.info_pattern,
					  .passed_over = of_builds,
					  .noted = of_builds,
					  .recursive = true };
	struct scan found = { 0 };
	const bool ok = scan_run(&found, inputs->pool, &(string_list){ &path, 1, 1 }, &rules,
				 finder->error);
	const bool is_build = finder->builds && found.noted > 0;

	if (found.noted > 0)
		drop_manuals(&found.files);
	if (finder->builds &&
	    (found.files.count == 0 || (is_build && inputs->plan->search.prefers_builds))) {
		leave_to_builds(finder, path);
	} else if (ok && found.files.count == 0) {
		report_empty_input(inputs, path);
	} else {
		for (size_t i = 0; i < found.files.count; i++)
			add_file(finder, found.files.items[i].path,
				 found.files.items[i].identity.state);
		if (is_build)
			problems_add(inputs->problems, PROBLEM_BOTH_INPUTS, "", 0,
				     "%s was read for its tracefiles; --project would take the "
				     "build in it",
				     path);
	}
	scan_free(&found);
	return ok;
}

static bool add_path(const struct finder *finder, const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0)
		return unreadable(finder, path, strerror(errno));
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

static bool add_name(const struct finder *finder, const char *name)
{
	string_list matches = { 0 };
	struct error cause;
	bool ok = true;

	if (strcmp(name, "-") == 0)
		return add_stream(finder, name);
	if (!wildcard_is_pattern(name))
		return add_path(finder, name);
	if (!wildcard_expand(name, &matches, &finder->found->arena, &cause))
		problems_add(finder->inputs->problems, PROBLEM_UNREADABLE, name, 0, "%s",
			     cause.text);
	else if (matches.count == 0)
		problems_add(finder->inputs->problems, PROBLEM_UNREADABLE, name, 0,
			     "no file matches");
	for (size_t i = 0; ok && i < matches.count; i++)
		ok = add_path(finder, matches.items[i]);
	vector_free(&matches);
	return ok;
}

static size_t count_findings(const struct finder *finder)
{
	return finder->found->tracefiles.count + finder->inputs->problems->count +
	       (finder->builds ? finder->builds->count : 0);
}

static bool add_list(const struct finder *finder, const char *path)
{
	const size_t before = count_findings(finder);
	struct span text;
	struct error cause;

	if (!text_file_read(path, LARGEST_LIST, &finder->found->arena, &text, &cause))
		return unreadable(finder, path, cause.text);

	struct lines lines = lines_of(text);

	for (struct span line; lines_next(&lines, &line);) {
		line = span_trim(line);
		if (line.size > 0 && line.data[0] != '#' &&
		    !add_name(finder, arena_copy(&finder->found->arena, line).data))
			return false;
	}
	if (count_findings(finder) == before)
		problems_add(finder->inputs->problems, PROBLEM_TRACEFILE_EMPTY, path, 0,
			     "the list names no tracefile");
	return true;
}

static bool add_operands(const struct finder *finder, const string_list *operands)
{
	bool ok = true;

	for (size_t i = 0; ok && i < operands->count; i++) {
		const char *const operand = operands->items[i];

		ok = operand[0] == '@' && !file_exists(operand) ? add_list(finder, operand + 1)
								: add_name(finder, operand);
	}
	return ok;
}

bool operands_classify(struct inputs *inputs, struct error *error)
{
	const struct search *const search = &inputs->plan->search;
	struct operands *const found = &inputs->operands;
	const struct finder finder = { inputs, found, error, SIDE_MAIN,
				       search->takes & TAKES_BUILDS ? &found->builds : NULL };

	if (search->takes == TAKES_BUILDS) {
		for (size_t i = 0; i < search->operands.count; i++)
			leave_to_builds(&finder, search->operands.items[i]);
		return true;
	}
	if (!add_operands(&finder, &search->operands))
		return false;
	found->has_tracefiles = found->tracefiles.count > 0 || found->builds.count == 0;
	return add_operands(&(struct finder){ inputs, found, error, SIDE_OTHER, NULL },
			    &search->others);
}
