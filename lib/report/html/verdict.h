/* The verdict of the gate, on a page. */
#ifndef COVFOLD_REPORT_HTML_VERDICT_H
#define COVFOLD_REPORT_HTML_VERDICT_H

#include "report/html/page.h"

/* Appends the rules of `component`, or all of them if that is NULL. `verdict` may be NULL. */
void verdict_add_to_page(struct page *page, const struct verdict *verdict, const char *component);

#endif
