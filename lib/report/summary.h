/* The totals, in the layout of lcov 2.5's --summary or that of 1.x, which scripts parse. */
#ifndef COVFOLD_REPORT_SUMMARY_H
#define COVFOLD_REPORT_SUMMARY_H

#include "base/buffer.h"
#include "model/source.h"

/* Lines are always shown. */
struct summary_rows {
	bool functions;
	bool branches;
	bool conditions;
};

static inline bool summary_shows(const struct summary_rows *rows, enum kind kind)
{
	const bool shown[KINDS] = { true, rows->functions, rows->branches, rows->conditions };

	return shown[kind];
}

/* Appends the rows, without a title. */
void summary_write(const struct totals *totals, const struct summary_rows *rows, bool as_lcov_1x,
		   struct buffer *out);

#endif
