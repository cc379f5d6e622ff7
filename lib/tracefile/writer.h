/* Tracefile writer: one source as one section of an lcov tracefile.
 * docs/tracefiles.md describes the dialects. */
#ifndef COVFOLD_TRACEFILE_WRITER_H
#define COVFOLD_TRACEFILE_WRITER_H

#include "base/buffer.h"
#include "model/source.h"
#include "tracefile/dialect.h"

struct tracefile_style {
	enum dialect dialect;
	bool functions; /* if so, their totals are written even where there are none */
};

static inline void style_enrich(struct tracefile_style *style, const struct tracefile_style *other)
{
	style->dialect = richer_dialect(style->dialect, other->dialect);
	style->functions |= other->functions;
}

/* Functions that start on one line must agree on their end line. */
void tracefile_write(const struct source *source, const struct tracefile_style *style,
		     struct buffer *out);

#endif
