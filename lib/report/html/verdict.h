/* The verdict, on the front page and on those of the components. */
#ifndef COVFOLD_REPORT_HTML_VERDICT_H
#define COVFOLD_REPORT_HTML_VERDICT_H

#include "report/html/page.h"
#include "report/words.h"

/* Appends `count` rules. */
void verdict_add_rules(struct page *page, const struct rule_words *rules, size_t count);

/* Appends a banner for each thing that casts doubt on the figures. */
void verdict_add_banners(struct page *page, const struct verdict_words *words,
			 const struct results *results);

#endif
