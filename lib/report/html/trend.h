/* The trend, as a chart that needs no script. */
#ifndef COVFOLD_REPORT_HTML_TREND_H
#define COVFOLD_REPORT_HTML_TREND_H

#include "report/html/page.h"

/* `component` may be NULL. Without a history it appends nothing. */
void trend_add(struct page *page, const struct report_writer *writer,
	       const struct component *component);

#endif
