/* The dialects of the tracefile, and what else readers and writers must agree on.
 * docs/tracefiles.md describes them. */
#ifndef COVFOLD_TRACEFILE_DIALECT_H
#define COVFOLD_TRACEFILE_DIALECT_H

#include "base/arena.h"

/* From the poorest to the richest. */
enum dialect {
	DIALECT_PORTABLE, /* every reader takes it */
	DIALECT_2_0,      /* adds end lines, versions and the `e` letter */
	DIALECT_FULL,     /* lcov 2.5's, losing nothing */
	DIALECTS
};

/* As the user names them, and then NULL. */
extern const char *const dialect_names[DIALECTS + 1];

static inline enum dialect richer_dialect(enum dialect a, enum dialect b)
{
	return a > b ? a : b;
}

#endif
