/* The totals, in the layout of lcov 2.5's --summary or that of 1.x, which scripts parse. */
#ifndef COVFOLD_REPORT_SUMMARY_H
#define COVFOLD_REPORT_SUMMARY_H

#include "base/buffer.h"
#include "model/source.h"

/* Appends the rows, without a title. */
void summary_write(const struct totals *totals, const struct kinds *rows, bool as_lcov_1x,
		   struct buffer *out);

#endif
