/* What is wrong with the text of a source, if anything. It is said in a banner at the top of the
 * source's page, and never costs the report. */
#ifndef COVFOLD_REPORT_HTML_BANNERS_H
#define COVFOLD_REPORT_HTML_BANNERS_H

#include "report/html/page.h"

/* Appends the banners, and returns the text to show. That is empty if the source is missing, stale
 * or binary. A missing or changed source is also added to the view's problems. */
struct source_text banners_add(struct page *page, struct analysis *analysis);

bool charset_is_known(const char *charset);

#endif
