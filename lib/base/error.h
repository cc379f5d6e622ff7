/* Errors: why one call failed, as a plain value that can cross between processes. */
#ifndef COVFOLD_BASE_ERROR_H
#define COVFOLD_BASE_ERROR_H

#include <stdbool.h>

enum error_kind {
	ERROR_USAGE,
	ERROR_SYSTEM,
	ERROR_MEMORY,
	ERROR_INTERRUPTED, /* by a signal, or by a reader that closed the pipe */

	/* What can be wrong with an input file */
	ERROR_UNREADABLE,
	ERROR_CHANGED, /* since it was found */
	ERROR_TRUNCATED,
	ERROR_CORRUPT,
	ERROR_STALE,       /* it does not match the file that it belongs with */
	ERROR_TOO_OLD,     /* its format is no longer read */
	ERROR_UNSUPPORTED, /* it is sound, but of a variant that is not read */
};

struct error {
	enum error_kind kind;
	char text[2048];
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* As ERROR_SYSTEM, with the text for errno after a colon. */
void error_set_system(struct error *error, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* These set the error and evaluate to false, for `return fail_as(error, ...)`. */
#define fail_as(...) (error_set(__VA_ARGS__), false)
#define fail_system(...) (error_set_system(__VA_ARGS__), false)

#endif
