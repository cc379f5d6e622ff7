#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/path.h"
#include "base/read_fault.h"

/* O_NONBLOCK keeps a FIFO from holding up the open. */
#define OPEN_INPUT (O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)

struct file_state file_state_of(const struct stat *status)
{
	return (struct file_state){ (uint64_t)status->st_size, nanoseconds_of(status->st_mtim) };
}

struct file_times file_times_of(const struct stat *status)
{
	const uint64_t modified = nanoseconds_of(status->st_mtim);
	const uint64_t changed = nanoseconds_of(status->st_ctim);

	return (struct file_times){ smaller_of(modified, changed), larger_of(modified, changed) };
}

enum file_type file_examine(int directory, const char *name, struct file_entry *entry)
{
	struct stat status;

	entry->identity = (struct file_identity){ 0 };
	if (fstatat(directory, name, &status, 0) != 0) {
		if (directory == AT_FDCWD)
			read_fault_note(name);
		return FILE_MISSING;
	}
	entry->identity.device = status.st_dev;
	entry->identity.inode = status.st_ino;
	if (S_ISDIR(status.st_mode))
		return FILE_DIRECTORY;
	entry->identity.state = file_state_of(&status);
	entry->changed = nanoseconds_of(status.st_ctim);
	return FILE_OTHER;
}

enum file_type file_identify(int directory, const char *name, struct file_identity *identity)
{
	struct file_entry entry;
	const enum file_type type = file_examine(directory, name, &entry);

	*identity = entry.identity;
	return type;
}

bool file_find_below(const char *directory,
		     bool (*is_sought)(void *context, int directory, const char *name),
		     bool (*skips)(void *context, const char *path), void *context)
{
	struct arena arena = { 0 };
	string_list pending = { 0 };
	bool found = false;

	for (*vector_push(&pending) = directory; !found && pending.count > 0;) {
		const char *const path = pending.items[--pending.count];
		DIR *const listing =
			path != directory && skips && skips(context, path) ? NULL : opendir(path);
		struct stat status;

		for (const struct dirent *entry; listing && !found && (entry = readdir(listing));) {
			const bool is_directory =
				entry->d_type == DT_UNKNOWN
					? fstatat(dirfd(listing), entry->d_name, &status,
						  AT_SYMLINK_NOFOLLOW) == 0 &&
						  S_ISDIR(status.st_mode)
					: entry->d_type == DT_DIR;

			if (!is_directory)
				found = is_sought(context, dirfd(listing), entry->d_name);
			else if (entry->d_name[0] != '.')
				*vector_push(&pending) =
					arena_printf(&arena, "%s/%s", path, entry->d_name);
		}
		if (listing)
			closedir(listing);
	}
	vector_free(&pending);
	arena_free(&arena);
	return found;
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
	if (access(path, F_OK) == 0)
		return true;
	read_fault_note(path);
	return false;
}

bool file_is_readable(const char *path)
{
	if (access(path, R_OK) == 0)
		return true;
	read_fault_note(path);
	return false;
}

bool file_is_link(const char *path)
{
	char unused;

	if (readlink(path, &unused, 1) >= 0)
		return true;
	read_fault_note(path);
	return false;
}

struct span file_real_path(const char *path, struct arena *arena)
{
	char target[PATH_MAX];

	if (realpath(path, target))
		return arena_copy(arena, span_of(target));
	read_fault_note(path);
	return SPAN("");
}

const struct dirent *file_next_entry(DIR *listing, const char *path)
{
	const struct dirent *entry = NULL;

	if (listing) {
		errno = 0;
		entry = readdir(listing);
	}
	if (!entry)
		read_fault_note(path);
	return entry;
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

void file_prefetch(const char *path)
{
	const int fd = openat(AT_FDCWD, path, OPEN_INPUT);

	if (fd < 0)
		return;
	(void)posix_fadvise(fd, 0, 0, POSIX_FADV_WILLNEED);
	close(fd);
}

bool file_read_head(int directory, const char *name, struct file_entry *entry)
{
	const int fd = openat(directory, name, OPEN_INPUT);
	const ssize_t size = fd < 0 ? -1 : pread(fd, entry->head, sizeof(entry->head), 0);
	const int cause = errno;

	entry->head_size = size > 0 ? (uint32_t)size : 0;
	if (fd >= 0)
		close(fd);
	errno = cause;
	if (size < 0 && errno == ESPIPE) /* a FIFO has no head, and is refused when it is read */
		return true;
	if (size < 0 && directory == AT_FDCWD)
		read_fault_note(name);
	return size >= 0;
}

bool file_check_unchanged(int fd, struct file_state found, struct error *error)
{
	struct stat status;

	/* The kernel's own files have no size, and their times mean nothing. */
	if (found.size == 0)
		return true;
	if (fstat(fd, &status) != 0)
		return fail_as(error, ERROR_UNREADABLE, "%s", strerror(errno));

	const struct file_state now = file_state_of(&status);

	if (now.size != found.size)
		return fail_as(error, ERROR_CHANGED,
			       "the file changed during the run, from %" PRIu64
			       " bytes to %" PRIu64,
			       found.size, now.size);
	return now.modified == found.modified ||
	       fail_as(error, ERROR_CHANGED, "the file changed during the run");
}

static void note_failure(struct file_window *window)
{
	window->has_fault = is_read_fault(errno);
	window->failure = strerror(errno);
}

bool file_window_open(struct file_window *window, const char *path, struct file_state found,
		      struct buffer *buffer, struct error *error)
{
	struct stat status;

	*window = (struct file_window){ buffer, found, found.size, .fd = open(path, OPEN_INPUT) };
	buffer->size = 0;
	if (window->fd < 0) {
		note_failure(window);
		return fail_as(error, ERROR_UNREADABLE, "%s", window->failure);
	}
	if (found.size > 0) /* so it was a regular file, and any change shows in the end */
		return true;
	if (fstat(window->fd, &status) != 0)
		note_failure(window);
	else if (!S_ISREG(status.st_mode))
		window->failure = "not a regular file";
	else
		window->expected = (uint64_t)status.st_size;
	return true;
}

bool file_window_slide(struct file_window *window, size_t kept, size_t wanted)
{
	struct buffer *const buffer = window->buffer;
	ssize_t size;

	if (larger_of(window->expected, window->position) > FILE_SIZE_LIMIT)
		window->failure = "the file is 2 GiB or larger";

	const size_t allowed = window->allowance ? window->allowance(window->context) : SIZE_MAX;

	if (window->failure || window->is_at_end || allowed == 0)
		return false;
	if (kept > 0 && kept < buffer->size)
		memmove(buffer->data, buffer->data + buffer->size - kept, kept);
	buffer->size = kept;

	/* One byte more than is expected finds the end of the file with no further call. */
	wanted = smaller_of(wanted, window->position < window->expected
					    ? window->expected - window->position + 1
					    : larger_of(kept, 64 * KIB));
	wanted = smaller_of(wanted, allowed);
	do
		size = read(window->fd, buffer_reserve(buffer, wanted), wanted);
	while (size < 0 && errno == EINTR);
	if (size < 0) {
		note_failure(window);
		size = 0;
	}
	buffer->size += (size_t)size;
	window->position += (size_t)size;
	window->is_at_end =
		size == 0 || ((size_t)size < wanted && window->position == window->expected);
	return true;
}

bool file_window_close(struct file_window *window, struct error *error)
{
	const bool ok = window->failure ? fail_as(error, ERROR_UNREADABLE, "%s", window->failure)
					: file_check_unchanged(window->fd, window->found, error);

	close(window->fd);
	return ok;
}

bool file_read_unchanged(const char *path, struct file_state found, struct buffer *buffer,
			 struct error *error)
{
	struct file_window window;

	if (!file_window_open(&window, path, found, buffer, error))
		return false;
	while (file_window_slide(&window, buffer->size, SIZE_MAX))
		continue;
	return file_window_close(&window, error);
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

/* Accounts for one read or write. Returns false if it was a failure. */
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

bool file_make_parents(int base, const char *path, size_t *created)
{
	char part[PATH_MAX];

	for (size_t size = 1; path[size] && size < sizeof(part); size++) {
		if (path[size] != '/')
			continue;
		memcpy(part, path, size);
		part[size] = '\0';
		if (mkdirat(base, part, 0777) == 0)
			*created = *created ? *created : size;
		else if (errno != EEXIST)
			return false;
	}
	return true;
}

bool file_read_slice(struct file_slice slice, uint64_t size, struct buffer *buffer,
		     struct error *error)
{
	if (size > FILE_SIZE_LIMIT)
		return fail_as(error, ERROR_UNREADABLE, "it is larger than 2 GiB");

	const int fd = open(slice.path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return fail_as(error, ERROR_UNREADABLE, "%s", strerror(errno));
	buffer->size = 0;

	const bool ok = file_check_unchanged(fd, slice.state, error) &&
			(file_read_at(fd, buffer_reserve(buffer, (size_t)size), (size_t)size,
				      slice.offset) ||
			 fail_as(error, ERROR_UNREADABLE, "%s", strerror(errno)));

	buffer->size = ok ? (size_t)size : 0;
	close(fd);
	return ok;
}
