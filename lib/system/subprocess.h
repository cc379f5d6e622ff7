/* Runs another program and reads its standard output. It shares our standard input. */
#ifndef COVFOLD_SYSTEM_SUBPROCESS_H
#define COVFOLD_SYSTEM_SUBPROCESS_H

#include <sys/types.h>

#include "base/buffer.h"

struct subprocess {
	pid_t pid;
	int output; /* read from this */
};

/* `words` ends in NULL, and the first is looked for in PATH. Its standard error goes to the
 * descriptor `messages`. Fails with errno set. */
bool subprocess_start(struct subprocess *process, const char *const *words, int messages);

/* Closes the output and waits. Returns true if the program exited with status 0. */
bool subprocess_finish(struct subprocess *process);

enum subprocess_result { SUBPROCESS_SUCCEEDED, SUBPROCESS_FAILED, SUBPROCESS_NOT_STARTED };

/* Does both, and appends all of the output. With SUBPROCESS_NOT_STARTED, errno says why. */
enum subprocess_result subprocess_run(const char *const *words, int messages,
				      struct buffer *output);

/* Runs a program with our descriptors and environment, and waits for it. A signal that is sent to
 * us meanwhile goes on to it, unless it is the terminal's, which reaches both. *ending gets the
 * last that asked for an end, or stays as it is. Returns the status as waitpid() does, or -1 with
 * errno set. */
int subprocess_run_attached(const char *const *words, int *ending);

#endif
