/* What is wrong with the text of a source, if anything. It is said in a banner at the top of the
 * source's page, and never costs the report. */
#ifndef COVFOLD_REPORT_HTML_BANNERS_H
#define COVFOLD_REPORT_HTML_BANNERS_H

#include "report/html/page.h"

/* Appends the banners, and returns the text to show. That is empty if the source is missing or
 * binary. A missing or changed source is also added to the view's problems. */
struct source_text banners_add(struct page *page, const struct source_view *view);

/* Whether the source is highlighted, and judged, as C or C++. */
bool banners_take_for_c(const struct source_view *view);

#endif
