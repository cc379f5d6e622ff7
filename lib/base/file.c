#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/path.h"
#include "base/trace.h"

/* O_NONBLOCK keeps a FIFO from holding up the open. */
#define OPEN_INPUT (O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)

struct file_state file_state_of(const struct stat *status)
{
	return (struct file_state){ (uint64_t)status->st_size,
				    (uint64_t)status->st_mtim.tv_sec * 1000000000U +
					    (uint64_t)status->st_mtim.tv_nsec };
}

enum file_type file_identify(int directory, const char *name, struct file_identity *identity)
{
	struct stat status;

	*identity = (struct file_identity){ 0 };
	if (fstatat(directory, name, &status, 0) != 0)
		return FILE_MISSING;
	identity->device = status.st_dev;
	identity->inode = status.st_ino;
	if (S_ISDIR(status.st_mode))
		return FILE_DIRECTORY;
	identity->state = file_state_of(&status);
	return FILE_OTHER;
}

uint64_t file_identity_hash(const struct file_identity *identity)
{
	return hash_combine(hash_number(identity->device), identity->inode);
}

bool file_identity_match(const void *item, const void *key)
{
	return memcmp(item, key, sizeof(struct file_identity)) == 0;
}

bool file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

struct span file_working_directory(struct arena *arena)
{
	char *const name = get_current_dir_name();

	if (!name)
		return SPAN("");

	const struct span copy = arena_copy(arena, span_of(name));

	free(name);
	return copy;
}

struct span file_find_above(struct span start, const char *name, struct arena *arena)
{
	for (;; start = path_directory(start)) {
		if (file_exists(path_resolve(arena, start, span_of(name)).data))
			return arena_copy(arena, start);
		if (start.size <= 1)
			return SPAN("");
	}
}

bool file_system_is_memory(const char *directory)
{
	struct statfs status;

	return statfs(directory, &status) == 0 &&
	       (status.f_type == TMPFS_MAGIC || (uint32_t)status.f_type == RAMFS_MAGIC);
}

void file_read_head(int directory, const char *name, struct file_entry *entry)
{
	const int fd = openat(directory, name, OPEN_INPUT);

	if (fd < 0)
		return;

	const ssize_t size = pread(fd, entry->head, sizeof(entry->head), 0);

	entry->head_size = size > 0 ? (uint32_t)size : 0;
	close(fd);
}

/* Gives the cause of a failure, or NULL. */
static const char *read_to_end(int fd, struct buffer *buffer)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return strerror(errno);
	if (!S_ISREG(status.st_mode))
		return "not a regular file";

	for (uint64_t expected = (uint64_t)status.st_size; expected <= FILE_SIZE_LIMIT;) {
		char *const end = buffer_reserve(buffer, expected - buffer->size);
		const ssize_t size = read(fd, end, buffer->capacity - buffer->size);

		if (size == 0)
			return NULL;
		if (size < 0 && errno != EINTR)
			return strerror(errno);
		if (size > 0)
			buffer->size += (size_t)size;
		expected = larger_of(expected, buffer->size);
	}
	return "the file is 2 GiB or larger";
}

bool file_check_unchanged(int fd, struct file_state found, struct error *error)
{
	struct stat status;

	/* The kernel's own files have no size, and their times mean nothing. */
	if (found.size == 0 || fstat(fd, &status) != 0)
		return true;

	const struct file_state now = file_state_of(&status);

	if (now.size != found.size)
		return fail_as(error, PROBLEM_CHANGED,
			       "the file changed during the run, from %" PRIu64
			       " bytes to %" PRIu64,
			       found.size, now.size);
	return now.modified == found.modified ||
	       fail_as(error, PROBLEM_CHANGED, "the file changed during the run");
}

bool file_read_unchanged(const char *path, struct file_state found, struct buffer *buffer,
			 struct error *error)
{
	const int fd = open(path, OPEN_INPUT);

	buffer->size = 0;
	if (fd < 0)
		return fail_as(error, PROBLEM_UNREADABLE, "%s", strerror(errno));

	const char *const cause = read_to_end(fd, buffer);
	const bool ok = cause ? fail_as(error, PROBLEM_UNREADABLE, "%s", cause)
			      : file_check_unchanged(fd, found, error);

	close(fd);
	return ok;
}

bool file_read(const char *path, struct buffer *buffer, struct error *error)
{
	return file_read_unchanged(path, (struct file_state){ 0 }, buffer, error);
}

bool file_read_some(int fd, struct buffer *buffer, size_t limit)
{
	while (limit > 0) {
		const size_t room = smaller_of(limit, 64 * KIB);
		const ssize_t size = read(fd, buffer_reserve(buffer, room), room);

		if (size <= 0)
			return size == 0;
		buffer->size += (size_t)size;
		limit -= (size_t)size;
	}
	return true;
}

/* Accounts for one read or write. Gives false if it was a failure. */
static bool advance(ssize_t result, size_t *done)
{
	if (result > 0)
		*done += (size_t)result;
	else if (result == 0)
		errno = EIO;
	return result > 0 || errno == EINTR;
}

bool file_read_at(int fd, void *to, size_t size, uint64_t offset)
{
	for (size_t done = 0; done < size;) {
		const off_t at = (off_t)(offset + done);

		if (!advance(pread(fd, (char *)to + done, size - done, at), &done))
			return false;
	}
	return true;
}

bool file_write_at(int fd, struct span bytes, uint64_t offset)
{
	trace_note_write(bytes.size);
	for (size_t done = 0; done < bytes.size;) {
		const off_t at = (off_t)(offset + done);

		if (!advance(pwrite(fd, bytes.data + done, bytes.size - done, at), &done))
			return false;
	}
	return true;
}

int file_open_temporary(const char *directory)
{
	int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	if (fd >= 0)
		return fd;

	/* Not every file system has O_TMPFILE. */
	struct buffer name = { 0 };

	buffer_printf(&name, "%s/covfold.XXXXXX", directory);
	buffer_add_char(&name, '\0');
	fd = mkostemp(name.data, O_CLOEXEC);

	const int cause = errno;

	if (fd >= 0)
		unlink(name.data);
	buffer_free(&name);
	errno = cause;
	return fd;
}
