/* Tracefile writer: one source as one section of an lcov tracefile.
 * docs/tracefiles.md describes the dialects. */
#ifndef COVFOLD_TRACEFILE_WRITER_H
#define COVFOLD_TRACEFILE_WRITER_H

#include "base/buffer.h"
#include "model/source.h"

/* From the poorest to the richest. */
enum dialect {
	DIALECT_PORTABLE, /* every reader takes it */
	DIALECT_2_0,      /* adds end lines and the `e` letter */
	DIALECT_FULL,     /* lcov 2.5's, losing nothing */
	DIALECTS
};

/* As the user names them, and then NULL. */
extern const char *const dialect_names[DIALECTS + 1];

struct tracefile_style {
	enum dialect dialect;
	bool functions; /* if so, their totals are written even where there are none */
};

/* Functions that start on one line must agree on their end line. */
void tracefile_write(const struct source *source, const struct tracefile_style *style,
		     struct buffer *out);

#endif
