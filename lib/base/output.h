/* Output files that appear whole or not at all.
 *
 * A regular file is written beside its target and renamed over it by output_commit(); until then
 * the old file is untouched. The new file keeps the old one's permissions, and its owner where that
 * is allowed. A symbolic link keeps pointing at it. Where the file system allows, the new file has
 * no name while it is written, so even SIGKILL leaves nothing behind.
 *
 * A file that cannot be renamed over, such as a bind mount or one in a read-only directory, is
 * overwritten by output_commit() with the finished result.
 *
 * Pipes, devices and names for an open descriptor (-, /dev/stderr, /dev/fd/3) are streams: they are
 * written directly, in order. */
#ifndef COVFOLD_BASE_OUTPUT_H
#define COVFOLD_BASE_OUTPUT_H

#include <signal.h>

#include "base/output_directory.h"

struct output {
	const char *name; /* for messages */
	char *target;     /* the path, after following links; NULL for a descriptor */
	int descriptor;   /* the one that the path names, or -1 */

	int fd;          /* -1 unless it is open */
	bool is_stream;  /* otherwise any process may write at any offset */
	bool overwrites; /* the new file is not beside the target */
	char *temporary; /* NULL while the new file has no name */

	bool is_directory; /* set it before opening; `directory` then takes the place of `fd` */
	const char *const *marks; /* for output_directory_open() */
	struct output_directory *directory;
};

/* Works out where `path` leads, and opens nothing. `path` must outlive the output. */
struct output output_named(const char *path);

/* Whether writing both would lose one of them. */
bool outputs_clash(const struct output *a, const struct output *b);

/* `spare_directory` takes the new file if the target's directory will not. */
bool output_open(struct output *output, const char *spare_directory, struct error *error);

/* Opens the target itself, as a stream, and empties it. What is written is there at once. */
bool output_open_directly(struct output *output, struct error *error);

/* Appends `bytes`. Fails with ERROR_INTERRUPTED if the reader has gone, or once *stop (which may
 * be NULL) is set. */
bool output_write(struct output *output, struct span bytes, const volatile sig_atomic_t *stop,
		  struct error *error);

/* Does all of a commit that can be undone, so that several outputs can be committed together. */
bool output_prepare(struct output *output, struct error *error);

/* Puts the file in place. It calls output_prepare() if the caller has not. */
bool output_commit(struct output *output, struct error *error);

/* Removes whatever was not committed. It allocates nothing, and may be called twice. */
void output_close(struct output *output);

#endif
