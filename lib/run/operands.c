/* From the operands to tracefiles, builds and sources: files, directories, globs, @lists and pipes.
 */
#include "run/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/lines.h"
#include "base/path.h"
#include "base/text_file.h"
#include "engine/scan.h"
#include "gcov/pairing.h"
#include "path/language.h"
#include "system/wildcard.h"
#include "tracefile/stream_start.h"
#include "tracefile/survey.h"
#include "llvm/magic.h"

#define STANDARD_INPUT "standard input"
#define BAZEL_NAME "coverage.dat" /* it is empty for a test with no data */
#define FIRST_LOOK 256
#define SPOOL_STEP (256 * KIB)
#define LARGEST_LIST (256 * MIB)

/* How many of the first builds a directory of sources may lie in. */
enum { MOST_BUILDS_AROUND = 16 };

struct finder {
	const struct inputs *inputs;
	struct operands *found;
	struct error *error;
	enum side side;
	string_list *builds;  /* NULL where there can be none */
	string_list *sources; /* likewise */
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

static bool keep_as(const struct finder *finder, string_list *list, const char *path)
{
	*vector_push(list) = arena_copy(&finder->found->arena, span_of(path)).data;
	return true;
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

static bool is_coverage_data(void *context, int directory, const char *name)
{
	(void)context, (void)directory;
	return span_is_among(path_extension(span_of(name)), "gcno gcda profraw profdata");
}

static bool is_source(void *context, int directory, const char *name)
{
	(void)context, (void)directory;
	return usual_role_of(span_of(name)) != ROLE_OTHER;
}

/* LLVM's programs and profiles can have any name. */
static bool is_of_llvm(void *context, int directory, const char *name)
{
	return !is_source(context, directory, name) &&
	       llvm_file_kind(directory, name) != LLVM_OTHER;
}

/* The first operand is always data. */
static bool may_be_source(const struct finder *finder)
{
	return finder->sources && finder->found->tracefiles.count + finder->builds->count > 0;
}

static bool lies_in_a_build(const struct finder *finder, const char *path)
{
	struct arena *const arena = &finder->found->arena;
	const struct span real = file_real_path(path, arena);
	struct span rest;

	for (size_t i = 0; i < smaller_of(finder->builds->count, MOST_BUILDS_AROUND); i++)
		if (path_below(real, file_real_path(finder->builds->items[i], arena), &rest))
			return true;
	return false;
}

/* A directory with coverage data is a build, and one without stands for its tracefiles. It stands
 * for its sources if it has neither, or if it is a part of a build that was made among those. */
static bool add_directory(const struct finder *finder, const char *path)
{
	static const char *const suffixes[] = { ".info", ".info.gz", BAZEL_NAME, NULL };
	static const char *const of_builds[] = { NOTES_SUFFIX, RAW_SUFFIX, INDEXED_SUFFIX, NULL };
	const struct inputs *const inputs = finder->inputs;
	const struct scan_rules rules = { .suffixes = suffixes,
					  .pattern = inputs->plan->search.info_pattern,
					  .passed_over = of_builds,
					  .noted = of_builds,
					  .recursive = true };
	struct scan found = { 0 };

	if (may_be_source(finder) && lies_in_a_build(finder, path) &&
	    file_find_below(path, is_source, NULL, NULL))
		return keep_as(finder, finder->sources, path);
	if (finder->builds && file_find_below(path, is_coverage_data, NULL, NULL))
		return keep_as(finder, finder->builds, path);

	const bool ok = scan_run(&found, inputs->pool, &(string_list){ &path, 1, 1 }, &rules,
				 finder->error);
	const bool has_sources =
		may_be_source(finder) && file_find_below(path, is_source, NULL, NULL);

	if (found.noted > 0 || has_sources)
		drop_manuals(&found.files);
	for (size_t i = 0; i < found.files.count; i++)
		if (found.files.items[i].identity.state.size > 0 || found.files.count == 1 ||
		    !span_ends_with(span_of(found.files.items[i].path), SPAN(BAZEL_NAME)))
			add_file(finder, found.files.items[i].path,
				 found.files.items[i].identity.state);
	if (found.files.count == 0 && finder->builds)
		keep_as(finder,
			has_sources && !file_find_below(path, is_of_llvm, NULL, NULL)
				? finder->sources
				: finder->builds,
			path);
	else if (found.files.count == 0 && ok)
		report_empty_input(inputs, path);
	scan_free(&found);
	return ok;
}

/* Like the C++ library's headers, a source may have no extension. */
static bool names_a_source(const char *path, struct file_state found)
{
	return is_source(NULL, AT_FDCWD, path) ||
	       (path_extension(span_of(path)).size == 0 && found.size > 0 &&
		!survey_begins_as_tracefile(
			&(struct input_place){ path, -1, 0, UINT64_MAX, found }));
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
		return keep_as(finder, finder->builds, path);
	if (may_be_source(finder) && names_a_source(path, file_state_of(&status)))
		return keep_as(finder, finder->sources, path);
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
	       finder->found->builds.count + finder->found->sources.count;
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
	const struct finder finder = { inputs,
				       found,
				       error,
				       SIDE_MAIN,
				       search->takes & TAKES_BUILDS ? &found->builds : NULL,
				       search->takes_sources ? &found->sources : NULL };

	for (size_t i = 0; search->takes == TAKES_BUILDS && i < search->operands.count; i++)
		keep_as(&finder, finder.builds, search->operands.items[i]);
	if (search->takes != TAKES_BUILDS && !add_operands(&finder, &search->operands))
		return false;
	found->has_tracefiles = search->takes != TAKES_BUILDS &&
				(found->tracefiles.count > 0 || found->builds.count == 0);
	if (search->carried_data &&
	    !add_path(&(struct finder){ inputs, found, error, SIDE_CARRIED, NULL, NULL },
		      search->carried_data))
		return false;
	return add_operands(&(struct finder){ inputs, found, error, SIDE_OTHER, NULL, NULL },
			    &search->others);
}
