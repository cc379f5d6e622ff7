/* Output files that appear whole or not at all.
 *
 * A regular file is written beside its target and renamed over it by output_commit(); until
 * then the old file is untouched. The new file keeps the old one's permissions, and a symbolic
 * link keeps pointing at it. Where the file system allows, the new file has no name while it
 * is written, so even SIGKILL leaves nothing behind.
 *
 * Standard output, pipes and devices are streams: they are written directly, in order. */
#ifndef COVFOLD_BASE_OUTPUT_H
#define COVFOLD_BASE_OUTPUT_H

#include <signal.h>

#include "base/error.h"
#include "base/span.h"

struct output {
	const char *name; /* for messages */
	int fd;           /* -1 once closed */
	bool is_stream;   /* otherwise any process may write at any offset */
	bool is_standard; /* it is where standard output goes */
	char *target;
	char *temporary; /* NULL while the new file has no name */
};

/* `path` must outlive the output; "-" is standard output. Call output_close() even on failure. */
bool output_open(struct output *output, const char *path, struct error *error);

/* Appends `bytes`. Fails with ERROR_INTERRUPTED if the reader has gone, or once *stop (which
 * may be NULL) is set. */
bool output_write(struct output *output, struct span bytes, const volatile sig_atomic_t *stop,
		  struct error *error);

bool output_commit(struct output *output, struct error *error);

/* Removes whatever was not committed. It allocates nothing, and may be called twice. */
void output_close(struct output *output);

#endif
