/* Whole reads and writes, temporary files, and what is known of a file before it is read. */
#ifndef COVFOLD_BASE_FILE_H
#define COVFOLD_BASE_FILE_H

#include <dirent.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"

/* What changes when a file is written. Both are 0 for a directory, and where nothing is known. */
struct file_state {
	uint64_t size;
	uint64_t modified; /* nanoseconds */
};

struct file_state file_state_of(const struct stat *status);

/* The earlier and the later of when a file was modified and when its inode changed, in nanoseconds.
 * They differ if a program has set its time, forward or back. */
struct file_times {
	uint64_t earliest;
	uint64_t latest;
};

struct file_times file_times_of(const struct stat *status);

/* Equal for two paths to one file. Some network and user-space file systems repeat inode
 * numbers, so the size and time take part too. */
struct file_identity {
	uint64_t device;
	uint64_t inode;
	struct file_state state;
};

enum file_type { FILE_MISSING, FILE_DIRECTORY, FILE_OTHER };

enum { FILE_HEAD_SIZE = 12 };

/* Where a file lies within another. */
struct file_slice {
	const char *path;
	uint64_t offset;
	struct file_state state; /* of the whole */
};

struct file_entry {
	struct file_identity identity; /* zero if the file could not be examined */
	uint64_t
		changed; /* when its inode last did, in nanoseconds; no program can set that back */
	const char *path;
	const struct file_slice *slice; /* NULL if it is at that path */
	uint32_t root;                  /* which of the scanned roots led to it */
	uint32_t head_size;             /* 0 unless heads were asked for */
	char head[FILE_HEAD_SIZE];      /* the first bytes */
	uint32_t below;                 /* where, in the path, the way down from that root begins */
	bool named;                     /* it was itself a root, not found below one */
};

typedef VECTOR(struct file_entry) file_list;

/* Looks at `name` in the open `directory` (or AT_FDCWD), through links. With FILE_MISSING,
 * errno says why; a read fault is noted only for AT_FDCWD, where the path is known. */
enum file_type file_identify(int directory, const char *name, struct file_identity *identity);

/* The same, into entry->identity and entry->changed. */
enum file_type file_examine(int directory, const char *name, struct file_entry *entry);

/* For tables whose items begin with an identity. */
uint64_t file_identity_hash(const struct file_identity *identity);
bool file_identity_match(const void *item, const void *key);

/* These five note a read fault (base/read_fault.h), and then answer as for a missing file. */
bool file_exists(const char *path);
bool file_is_readable(const char *path);
bool file_is_link(const char *path);
struct span file_real_path(const char *path, struct arena *arena); /* empty if there is none */

/* readdir(), for what opendir(path) has just returned, which may be NULL. */
const struct dirent *file_next_entry(DIR *listing, const char *path);

/* Calls `is_sought` for the files below `directory`, until it returns true. It follows no link to a
 * directory, and passes over hidden ones, what it cannot read, and those that `skips`, which may be
 * NULL. */
bool file_find_below(const char *directory,
		     bool (*is_sought)(void *context, int directory, const char *name),
		     bool (*skips)(void *context, const char *path), void *context);

/* $PWD if it is right, links and all, because that is what compilers record. Empty, with errno
 * set, if it cannot be found. */
struct span file_working_directory(struct arena *arena);

/* The nearest directory at or above the absolute `start` that holds `name`; empty if none does. */
struct span file_find_above(struct span start, const char *name, struct arena *arena);

/* Whether what is written below `directory` is held in memory, as on a tmpfs. */
bool file_system_is_memory(const char *directory);

/* Only a hint: has the kernel start to read the file, or the beginning of a large one. */
void file_prefetch(const char *path);

/* Fills entry->head as far as the file allows. Fails as file_identify() does. */
bool file_read_head(int directory, const char *name, struct file_entry *entry);

/* No input that is read whole may be larger, so 32 bits can count anything in one. */
#define FILE_SIZE_LIMIT ((size_t)INT32_MAX)

/* Replaces the contents of `buffer` with the regular file at `path`, read to its end whatever
 * size it reports. The error is ERROR_UNREADABLE, and gives the cause without the path. */
bool file_read(const char *path, struct buffer *buffer, struct error *error);

/* The same, but fails with ERROR_CHANGED unless the file is still as it was `found`. */
bool file_read_unchanged(const char *path, struct file_state found, struct buffer *buffer,
			 struct error *error);

/* The same, for `size` bytes within a file. */
bool file_read_slice(struct file_slice slice, uint64_t size, struct buffer *buffer,
		     struct error *error);

/* That check alone, for an open file. */
bool file_check_unchanged(int fd, struct file_state found, struct error *error);

/* A file that is read as above, but a part at a time, so that each is used while in the cache. */
struct file_window {
	struct buffer *buffer; /* the part */
	struct file_state found;
	uint64_t expected; /* size */
	uint64_t position; /* of the end of the part */
	const char *failure;
	int fd;
	bool is_at_end;
	bool has_fault; /* `failure` is a read fault */

	/* If set, it is asked before each read for the most that may be read; 0 ends the file. */
	size_t (*allowance)(void *context);
	void *context;
};

/* The part is empty to begin with. */
bool file_window_open(struct file_window *window, const char *path, struct file_state found,
		      struct buffer *buffer, struct error *error);

/* The next part is the last `kept` bytes of this one, and up to `wanted` more. Returns false, and
 * leaves the part as it is, once the end has been seen or a read has failed. */
bool file_window_slide(struct file_window *window, size_t kept, size_t wanted);

/* Fails if a read did, or if the file has changed. */
bool file_window_close(struct file_window *window, struct error *error);

/* Appends all that is left to read of `fd`, which may be a pipe, but at most `limit` bytes.
 * Fails with errno set, also when a signal is caught. */
bool file_read_some(int fd, struct buffer *buffer, size_t limit);

/* These transfer every byte, or fail with errno set. */
bool file_read_at(int fd, void *to, size_t size, uint64_t offset);
bool file_write_at(int fd, struct span bytes, uint64_t offset);

/* Creates each directory that is named before a slash. If *created is 0, it becomes the length of
 * the first. Fails with errno set. */
bool file_make_parents(int base, const char *path, size_t *created);

/* A new file in `directory` that has no name, and so ends with its last descriptor.
 * Gives -1 with errno set on failure. */
int file_open_temporary(const char *directory);

#endif
