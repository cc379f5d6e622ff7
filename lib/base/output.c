#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/cleanup.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

enum { MOST_LINKS = 40, MOST_NAME_ATTEMPTS = 1000 };

static bool cannot_write(const struct output *output, struct error *error)
{
	return fail_system(error, "cannot write %s", output->name);
}

/* The path of `name` in the directory that holds `path`. */
static char *beside(const char *path, const char *name)
{
	struct buffer result = { 0 };

	if (name[0] != '/')
		buffer_printf(&result, "%.*s/", SPAN_ARGS(path_directory(span_of(path))));
	buffer_add_string(&result, name);
	return result.data;
}

/* The descriptor that `path` stands for, or -1. */
static int descriptor_named(const char *path)
{
	static const char *const standard[] = { "/dev/stdin", "/dev/stdout", "/dev/stderr" };
	struct span rest = span_of(path);
	char *end;

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (strcmp(path, standard[fd]) == 0)
			return fd;
	if (!span_skip(&rest, SPAN("/dev/fd/")) && !span_skip(&rest, SPAN("/proc/self/fd/")))
		return -1;

	const long number = strtol(rest.data, &end, 10);

	return is_digit(rest.data[0]) && !*end && number <= INT_MAX ? (int)number : -1;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. It stops at the
 * name of a descriptor, because the file behind that is to be written to, not replaced. */
struct output output_named(const char *path)
{
	struct output output = { .name = path, .descriptor = STDOUT_FILENO, .fd = -1 };

	if (strcmp(path, "-") != 0)
		output.target = memory_strdup(path);
	for (int links = 0; output.target && links < MOST_LINKS; links++) {
		char text[PATH_MAX] = { 0 };
		char *next = NULL;

		output.descriptor = descriptor_named(output.target);
		if (output.descriptor < 0 && readlink(output.target, text, sizeof(text) - 1) < 0)
			break;
		if (output.descriptor < 0)
			next = beside(output.target, text);
		memory_free(output.target);
		output.target = next;
	}
	if (output.descriptor == STDOUT_FILENO)
		output.name = "standard output";
	return output;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool examine(const struct output *output, struct stat *status)
{
	return (output->target ? stat(output->target, status)
			       : fstat(output->descriptor, status)) == 0;
}

static bool examine_directory(const struct output *output, struct stat *status)
{
	char *const directory = beside(output->target, ".");
	const bool ok = stat(directory, status) == 0;

	memory_free(directory);
	return ok;
}

/* Whether `other` is the directory, or the front page in it. The directory need not exist yet. */
static bool clashes_with_directory(const struct output *directory, const struct output *other)
{
	if (!directory->is_directory || !other->target)
		return false;

	struct arena arena = { 0 };
	const struct span here = file_working_directory(&arena);
	const struct span own = path_resolve(&arena, here, span_of(directory->target));
	const struct span path = path_resolve(&arena, here, span_of(other->target));
	const bool clashes = span_equal(path, own) ||
			     span_equal(path, path_resolve(&arena, own, SPAN("index.html")));

	arena_free(&arena);
	return clashes;
}

bool outputs_clash(const struct output *a, const struct output *b)
{
	struct stat first;
	struct stat second;

	if (clashes_with_directory(a, b) || clashes_with_directory(b, a))
		return true;
	if (!a->target && !b->target)
		return a->descriptor == b->descriptor;
	if (examine(a, &first) && examine(b, &second))
		return (S_ISREG(first.st_mode) || S_ISDIR(first.st_mode)) &&
		       is_same_file(&first, &second);
	return a->target && b->target &&
	       span_equal(path_name(span_of(a->target)), path_name(span_of(b->target))) &&
	       examine_directory(a, &first) && examine_directory(b, &second) &&
	       is_same_file(&first, &second);
}

/* Gives the new file a temporary name, creating the file if it is not open yet. */
static bool give_name(struct output *output)
{
	for (int attempt = 0; attempt < MOST_NAME_ATTEMPTS; attempt++) {
		char name[64];
		bool named;

		snprintf(name, sizeof(name), ".covfold.%ld.%d", (long)getpid(), attempt);

		char *const path = beside(output->target, name);

		if (output->fd < 0) {
			output->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
			named = output->fd >= 0;
		} else {
			snprintf(name, sizeof(name), "/proc/self/fd/%d", output->fd);
			named = linkat(AT_FDCWD, name, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
		}
		if (named) {
			output->temporary = path;
			cleanup_add(path);
			return true;
		}
		memory_free(path);
		if (errno != EEXIST)
			break;
	}
	return false;
}

static bool open_beside_target(struct output *output)
{
	if (access("/proc/self/fd", X_OK) == 0) {
		char *const directory = beside(output->target, ".");

		output->fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
		memory_free(directory);
	}
	return output->fd >= 0 || give_name(output);
}

/* Whether errno says that the target's name cannot be changed, though its contents might be. */
static bool name_is_fixed(void)
{
	return errno == EACCES || errno == EPERM || errno == EROFS || errno == EBUSY ||
	       errno == EXDEV;
}

static bool open_replacement(struct output *output, const struct stat *old,
			     const char *spare_directory)
{
	if (access(output->target, W_OK) != 0)
		return false;
	if (open_beside_target(output)) {
		/* Only root may give a file away, and some file systems keep none of these. */
		if (fchown(output->fd, old->st_uid, old->st_gid) != 0)
			(void)!fchown(output->fd, (uid_t)-1, old->st_gid);
		(void)fchmod(output->fd, old->st_mode & 0777);
	} else if (name_is_fixed()) {
		output->overwrites = true;
		output->fd = file_open_temporary(spare_directory);
	}
	return output->fd >= 0;
}

bool output_open_directly(struct output *output, struct error *error)
{
	output->is_stream = true;
	if (output->target)
		output->fd = open(output->target,
				  O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
	else if (fcntl(output->descriptor, F_GETFD) == 0)
		output->fd = fcntl(output->descriptor, F_DUPFD_CLOEXEC, 0);
	else /* It is closed, or is one of this program's own, which all have FD_CLOEXEC. */
		errno = EBADF;
	return output->fd >= 0 || cannot_write(output, error);
}

bool output_open(struct output *output, const char *spare_directory, struct error *error)
{
	struct stat old;

	if (output->is_directory) {
		output->directory = output_directory_open(output->name, output->marks, error);
		return output->directory != NULL;
	}
	if (output->target && stat(output->target, &old) != 0)
		return (errno == ENOENT && open_beside_target(output)) ||
		       cannot_write(output, error);
	if (output->target && S_ISREG(old.st_mode))
		return open_replacement(output, &old, spare_directory) ||
		       cannot_write(output, error);
	return output_open_directly(output, error);
}

bool output_write(struct output *output, struct span bytes, const volatile sig_atomic_t *stop,
		  struct error *error)
{
	while (bytes.size > 0) {
		if (stop && *stop)
			return fail_as(error, ERROR_INTERRUPTED, "interrupted");

		const ssize_t size = write(output->fd, bytes.data, bytes.size);

		if (size >= 0)
			bytes = span_after(bytes, (size_t)size);
		else if (errno == EPIPE)
			return fail_as(error, ERROR_INTERRUPTED, "the pipe was closed");
		else if (errno == EAGAIN) /* whoever made the pipe made it non-blocking */
			poll(&(struct pollfd){ .fd = output->fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			return cannot_write(output, error);
	}
	return true;
}

bool output_prepare(struct output *output, struct error *error)
{
	if (output->directory)
		return output_directory_prepare(output->directory, error);
	if (!output->is_stream && !output->overwrites && !output->temporary && !give_name(output))
		return cannot_write(output, error);

	/* A network file system may report a failed write only when a descriptor is closed. */
	const int copy = fcntl(output->fd, F_DUPFD_CLOEXEC, 0);

	return (copy >= 0 && close(copy) == 0) || cannot_write(output, error);
}

/* Copies the new file over the target. The space is reserved first, so that a full disk leaves the
 * old contents as they were. */
static bool overwrite_target(const struct output *output)
{
	const off_t size = lseek(output->fd, 0, SEEK_END);
	const int target = size < 0 ? -1 : open(output->target, O_WRONLY | O_CLOEXEC | O_NOCTTY);

	if (target < 0)
		return false;

	bool ok = size == 0 || fallocate(target, FALLOC_FL_KEEP_SIZE, 0, size) == 0 ||
		  errno == EOPNOTSUPP;

	for (off_t done = 0; ok && done < size;)
		ok = sendfile(target, output->fd, &done,
			      smaller_of((uint64_t)(size - done), 64 * MIB)) > 0;
	ok = ok && ftruncate(target, size) == 0;
	return close(target) == 0 && ok;
}

bool output_commit(struct output *output, struct error *error)
{
	if (output->directory)
		return output_directory_commit(output->directory, error);
	if (!output_prepare(output, error))
		return false;
	if (output->temporary && rename(output->temporary, output->target) == 0) {
		cleanup_forget(output->temporary);
		memory_free(output->temporary);
		output->temporary = NULL;
	} else if (!output->is_stream &&
		   !((output->overwrites || name_is_fixed()) && overwrite_target(output))) {
		return cannot_write(output, error);
	}
	return true;
}

void output_close(struct output *output)
{
	output_directory_close(output->directory);
	output->directory = NULL;
	if (output->fd >= 0)
		close(output->fd);
	if (output->temporary)
		unlink(output->temporary);
	cleanup_forget(output->temporary);
	memory_free(output->temporary);
	memory_free(output->target);
	output->fd = -1;
	output->temporary = output->target = NULL;
}
