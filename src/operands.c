#include "operands.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/scan.h"
#include "signals.h"

#define STANDARD_INPUT "standard input"

struct finder {
	struct tracefile_inputs *inputs;
	struct runner *runner;
	enum side side;
};

bool operands_open(struct tracefile_inputs *inputs, struct runner *runner)
{
	const char *const directory = runner_temporary_directory(runner);

	*inputs = (struct tracefile_inputs){ .spool = file_open_temporary(directory) };
	return inputs->spool >= 0 ||
	       fail_system(&runner->error, "cannot create a temporary file in %s", directory);
}

static void add_input(const struct finder *finder, struct input_place place, uint64_t size)
{
	place.path = arena_copy(&finder->inputs->arena, span_of(place.path)).data;
	*vector_push(&finder->inputs->list) = (struct tracefile_input){ place, size, finder->side };
}

static void add_file(const struct finder *finder, const char *path, uint64_t size)
{
	add_input(finder, (struct input_place){ path, -1, 0, UINT64_MAX }, size);
}

/* Notes errno against an input. Gives false only if the cause was a signal, which ends the run. */
static bool unreadable(const struct finder *finder, const char *name)
{
	if (signal_received)
		return fail_as(&finder->runner->error, PROBLEM_INTERRUPTED, "interrupted");
	problems_add(&finder->runner->problems, PROBLEM_UNREADABLE, name, 0, "%s", strerror(errno));
	return true;
}

static int open_stream(const char *path)
{
	return strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
}

static bool spool(const struct finder *finder, int fd, const char *name, struct buffer *bytes)
{
	struct tracefile_inputs *const inputs = finder->inputs;
	const uint64_t start = inputs->spooled;

	do {
		bytes->size = 0;
		if (signal_received || !file_read_some(fd, bytes, MIB))
			return unreadable(finder, name);
		if (!file_write_at(inputs->spool, buffer_span(bytes), inputs->spooled))
			return fail_system(&finder->runner->error,
					   "cannot write a temporary file in %s",
					   runner_temporary_directory(finder->runner));
		inputs->spooled += bytes->size;
	} while (bytes->size == MIB);

	const uint64_t size = inputs->spooled - start;

	add_input(finder, (struct input_place){ name, inputs->spool, start, size }, size);
	return true;
}

static bool add_stream(const struct finder *finder, const char *path)
{
	const char *const name = strcmp(path, "-") == 0 ? STANDARD_INPUT : path;
	const int fd = open_stream(path);
	struct buffer bytes = { 0 };

	if (fd < 0)
		return unreadable(finder, name);

	const bool ok = spool(finder, fd, name, &bytes);

	buffer_free(&bytes);
	close(fd);
	return ok;
}

static bool add_directory(const struct finder *finder, const char *path)
{
	static const char *const suffixes[] = { ".info", ".info.gz", NULL };
	struct runner *const runner = finder->runner;
	const struct scan_rules rules = { .suffixes = suffixes, .recursive = true };
	const string_list roots = { &path, 1, 1 };
	struct scan scan = { 0 };
	const bool ok =
		scan_run(&scan, pipeline_pool(runner->pipeline), &roots, &rules, &runner->error);

	for (size_t i = 0; i < scan.files.count; i++)
		add_file(finder, scan.files.items[i].path, scan.files.items[i].identity.size);
	if (ok && scan.files.count == 0)
		problems_add(&runner->problems, PROBLEM_TRACEFILE_EMPTY, path, 0,
			     "the directory holds no .info or .info.gz file");
	scan_free(&scan);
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
	add_file(finder, path, (uint64_t)status.st_size);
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
		problems_add(&finder->runner->problems, PROBLEM_UNREADABLE, name, 0,
			     "no file matches");
	for (size_t i = 0; ok && i < matches.gl_pathc; i++)
		ok = add_path(finder, matches.gl_pathv[i]);
	globfree(&matches);
	return ok;
}

static bool add_listed(const struct finder *finder, const char *path, struct span text)
{
	const size_t before = finder->inputs->list.count + finder->runner->problems.count;

	span_skip(&text, SPAN("\xef\xbb\xbf"));
	while (text.size > 0) {
		const struct span line = span_trim(span_cut(&text, '\n'));

		if (line.size > 0 && line.data[0] != '#' &&
		    !add_name(finder, arena_copy(&finder->inputs->arena, line).data))
			return false;
	}
	if (finder->inputs->list.count + finder->runner->problems.count == before)
		problems_add(&finder->runner->problems, PROBLEM_TRACEFILE_EMPTY, path, 0,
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

bool operands_add(struct tracefile_inputs *inputs, const string_list *operands, enum side side,
		  struct runner *runner)
{
	const struct finder finder = { inputs, runner, side };
	bool ok = true;

	for (size_t i = 0; ok && i < operands->count; i++) {
		const char *const operand = operands->items[i];

		ok = operand[0] == '@' && !file_exists(operand) ? add_list(&finder, operand + 1)
								: add_name(&finder, operand);
	}
	return ok;
}

void operands_close(struct tracefile_inputs *inputs)
{
	if (inputs->spool >= 0)
		close(inputs->spool);
	vector_free(&inputs->list);
	arena_free(&inputs->arena);
}
