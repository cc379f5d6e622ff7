/* Coverage of the running Linux kernel: what lcov's -c and -z do when no directory is named.
 *
 * The kernel's tree, normally in debugfs, has a file `reset` and repeats the absolute path of the
 * build, with a .gcda and a link to the .gcno for each object. Nothing is mounted or loaded here.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/lcov/translate.h"
#include "invocation.h"
#include "system/wildcard.h"
#include "ui/messages.h"

#define DEFAULT_TREE "/sys/kernel/debug/gcov"

/* Every kernel with gcov support has this object. */
#define LANDMARK "/kernel/gcov/base.gcno"

enum { DEEPEST_BUILD = 32 };

static const char *below(struct request *request, const char *directory, const char *path)
{
	return path_resolve(&request->arena, span_of(directory), span_of(path + strspn(path, "/")))
		.data;
}

/* Returns NULL, with the error set, if the tree is not there. */
static const char *find_tree(struct request *request, struct error *error)
{
	const char *const tree = request_value(request, "kernel-tree", DEFAULT_TREE);
	const char *const reset = below(request, tree, "reset");

	if (access(reset, F_OK) == 0)
		return tree;
	error_set(error, ERROR_USAGE,
		  "no directory was named with -d, and the kernel's coverage is not available: "
		  "%s: %s; that needs root, a kernel with CONFIG_GCOV_KERNEL, and "
		  "'mount -t debugfs none /sys/kernel/debug'",
		  reset, strerror(errno));
	return NULL;
}

/* Sets *build to the kernel's build directory, by the link to its landmark; NULL if none is found.
 */
static bool find_build(struct request *request, const char *tree, const char **build,
		       struct error *error)
{
	struct buffer pattern = { 0 };
	string_list links = { 0 };
	char target[PATH_MAX];
	bool ok = true;

	for (const char *at = tree; *at; at++)
		buffer_printf(&pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
	for (int depth = 0; ok && links.count == 0 && depth < DEEPEST_BUILD; depth++) {
		buffer_add(&pattern, span_of(depth == 0 ? LANDMARK : "/*" LANDMARK));
		ok = wildcard_expand(buffer_string(&pattern), &links, &request->arena, error);
		pattern.size -= strlen(LANDMARK);
	}

	const ssize_t size = links.count > 0 ? readlink(links.items[0], target, sizeof(target)) : 0;
	const struct span path = { target, size > 0 ? (size_t)size : 0 };

	*build = NULL;
	if (span_ends_with(path, SPAN(LANDMARK)))
		*build = arena_copy(&request->arena,
				    path_directory(path_directory(path_directory(path))))
				 .data;
	vector_free(&links);
	buffer_free(&pattern);
	return ok;
}

bool kernel_prepare_capture(struct request *request, struct settings *settings, struct error *error)
{
	const char *const tree = find_tree(request, error);
	const char *const base = settings->places.base_directory;
	const char *build;

	if (!tree || !find_build(request, tree, &build, error))
		return false;
	if (!base)
		settings->places.base_directory = build;
	if (!build && base)
		build = path_resolve(&request->arena, file_working_directory(&request->arena),
				     span_of(base))
				.data;
	if (!build && (settings->initial || request_value(request, "kernel-directory", NULL)))
		return fail_as(error, ERROR_USAGE,
			       "%s does not show where the kernel was built; name that with -b",
			       tree);

	/* The tree has only the objects that are loaded, so --initial reads the build itself. */
	const char *const top =
		settings->initial ? build : below(request, tree, build ? build : "");

	for (size_t i = 0; i < request->settings.count; i++) {
		const struct setting *const setting = &request->settings.items[i];

		if (strcmp(setting->name, "kernel-directory") == 0 && setting->value)
			*vector_push(&settings->operands) = below(request, top, setting->value);
	}
	if (settings->operands.count == 0)
		*vector_push(&settings->operands) = settings->initial ? build : tree;
	return true;
}

bool kernel_prepare_reset(struct request *request, struct settings *settings, struct error *error)
{
	const char *const tree = find_tree(request, error);

	if (tree)
		*vector_push(&settings->operands) = below(request, tree, "reset");
	return tree != NULL;
}

static enum status run_reset(struct invocation *invocation)
{
	const char *const path = invocation->settings->operands.items[0];
	const int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
	const bool was_written = fd >= 0 && write(fd, "0", 1) == 1;
	struct error error;

	if (fd >= 0 && close(fd) == 0 && was_written)
		return STATUS_OK;
	error_set_system(&error, "cannot write %s", path);
	return message_fatal(&error);
}

const struct command kernel_reset_command = { .name = "zero", .bit = FOR_ZERO, .run = run_reset };
