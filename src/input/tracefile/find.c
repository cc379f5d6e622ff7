#include "input/tracefile/find.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/scan.h"

#define STANDARD_INPUT "standard input"
#define SPOOL_STEP (256 * KIB)

struct finder {
	struct tracefile_list *inputs;
	const struct input_context *context;
	struct error *error;
	enum side side;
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

static bool add_directory(const struct finder *finder, const char *path)
{
	static const char *const suffixes[] = { ".info", ".info.gz", NULL };
	const struct input_context *const context = finder->context;
	const struct scan_rules rules = { .suffixes = suffixes,
					  .pattern = context->settings->info_pattern,
					  .recursive = true };
	const string_list roots = { &path, 1, 1 };
	struct scan scan = { 0 };
	const bool ok = scan_run(&scan, context->pool, &roots, &rules, finder->error);

	for (size_t i = 0; i < scan.files.count; i++)
		add_file(finder, scan.files.items[i].path, scan.files.items[i].identity.state);
	if (ok && scan.files.count == 0)
		problems_add(context->problems, PROBLEM_TRACEFILE_EMPTY, path, 0,
			     "the directory holds no %s file",
			     rules.pattern ? rules.pattern : ".info or .info.gz");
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

static bool add_listed(const struct finder *finder, const char *path, struct span text)
{
	const size_t before = finder->inputs->list.count + finder->context->problems->count;

	span_skip(&text, BYTE_ORDER_MARK);
	while (text.size > 0) {
		const struct span line = span_trim(span_cut(&text, '\n'));

		if (line.size > 0 && line.data[0] != '#' &&
		    !add_name(finder, arena_copy(&finder->inputs->arena, line).data))
			return false;
	}
	if (finder->inputs->list.count + finder->context->problems->count == before)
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
		     const struct input_context *context, struct error *error)
{
	const struct finder finder = { inputs, context, error, side };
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
