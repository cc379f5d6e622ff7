/* The totals, in the layout of lcov 2.5's --summary, which scripts parse. */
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

/* In percent. Rounded to one decimal, it never hides the only hit or the only miss. */
double summary_rate(struct ratio ratio);

void summary_write(const struct totals *totals, const struct summary_rows *rows,
		   struct buffer *out);

#endif
