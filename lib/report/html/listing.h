/* The listing of a source: its lines with their counts and branches.
 *
 * A line is `<li id=L7 class=p data-n=5>`, with the class h (hit), p (hit, but a branch or a
 * condition was missed), m (missed), x (excluded), u (added, and unmeasured), n (unused) or none.
 * Lines come in lists of 200, which a browser lays out only when they come into view. */
#ifndef COVFOLD_REPORT_HTML_LISTING_H
#define COVFOLD_REPORT_HTML_LISTING_H

#include "model/test_sets.h"
#include "report/html/page.h"

/* Past the end of `text`, only the lines with records are listed. Returns the first line that
 * misses anything, or 0. */
uint32_t listing_add(struct page *page, struct analysis *analysis, struct source_text *text,
		     const struct test_sets *sets);

/* Only those lines, and without anchors. */
void listing_add_excerpt(struct page *page, struct analysis *analysis, struct source_text *text,
			 const line_set *lines);

#endif
