#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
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

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
	char *target = memory_strdup(path);

	for (int links = 0; links < MOST_LINKS; links++) {
		char text[PATH_MAX];
		const ssize_t size = readlink(target, text, sizeof(text) - 1);

		if (size < 0)
			break;
		text[size] = '\0';

		char *const next = beside(target, text);

		memory_free(target);
		target = next;
	}
	return target;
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
			output->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
			named = output->fd >= 0;
		} else {
			snprintf(name, sizeof(name), "/proc/self/fd/%d", output->fd);
			named = linkat(AT_FDCWD, name, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
		}
		if (named) {
			output->temporary = path;
			return true;
		}
		memory_free(path);
		if (errno != EEXIST)
			break;
	}
	return false;
}

static bool open_replacement(struct output *output, const char *path)
{
	output->target = follow_links(path);
	if (access("/proc/self/fd", X_OK) == 0) {
		char *const directory = beside(output->target, ".");

		output->fd = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
		memory_free(directory);
	}
	return output->fd >= 0 || give_name(output);
}

/* Names such as /dev/stdout mean the open descriptor, even if a file is behind it. */
static bool names_standard_output(const char *path)
{
	return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
	       strcmp(path, "/dev/fd/1") == 0 || strcmp(path, "/proc/self/fd/1") == 0;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
	struct stat old;
	bool opened;

	*output = (struct output){ .name = path, .fd = -1 };
	if (names_standard_output(path)) {
		output->name = "standard output";
		output->is_stream = output->is_standard = true;
		output->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
		opened = output->fd >= 0;
	} else if (stat(path, &old) != 0) {
		opened = errno == ENOENT && open_replacement(output, path);
	} else if (S_ISREG(old.st_mode)) {
		opened = access(path, W_OK) == 0 && open_replacement(output, path);
		if (opened) /* some file systems have no modes to keep */
			(void)fchmod(output->fd, old.st_mode & 0777);
	} else {
		output->is_stream = true;
		output->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
		opened = output->fd >= 0;
	}
	return opened || cannot_write(output, error);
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

bool output_commit(struct output *output, struct error *error)
{
	if (!output->is_stream && !output->temporary && !give_name(output))
		return cannot_write(output, error);

	const int closed = close(output->fd);

	output->fd = -1;
	if (closed != 0 || (output->temporary && rename(output->temporary, output->target) != 0))
		return cannot_write(output, error);
	memory_free(output->temporary);
	output->temporary = NULL;
	return true;
}

void output_close(struct output *output)
{
	if (output->fd >= 0)
		close(output->fd);
	if (output->temporary)
		unlink(output->temporary);
	memory_free(output->temporary);
	memory_free(output->target);
	output->fd = -1;
	output->temporary = output->target = NULL;
}
