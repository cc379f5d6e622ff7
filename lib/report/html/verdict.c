#include "report/html/verdict.h"

enum { MOST_DETAILS = 20 };

static bool concerns(const struct ruling *ruling, const char *component)
{
	struct span scope = span_of(ruling->scope);

	if (!component)
		return true;
	return span_skip(&scope, SPAN("component ")) && span_skip(&scope, span_of(component)) &&
	       (scope.size == 0 || span_equal(scope, SPAN(" changed")) ||
		span_equal(scope, SPAN(" against baseline")));
}

static void add_ruling(struct page *page, const struct ruling *ruling)
{
	static const char *const starts[] = {
		[OUTCOME_PASSED] = "<tr><td class=passed>✓ passed",
		[OUTCOME_FAILED] = "<tr><td class=failed>✗ failed",
		[OUTCOME_SKIPPED] = "<tr><td class=none>– skipped",
	};
	const char *const cells[] = { ruling->scope, ruling->measure, ruling->figure, ruling->limit,
				      ruling->remark };
	const size_t listed = smaller_of(ruling->details.count, MOST_DETAILS);
	const uint64_t more = ruling->details.count - listed + ruling->more_details;

	buffer_add(&page->text, span_of(starts[ruling->outcome]));
	for (size_t i = 0; i < COUNT_OF(cells); i++) {
		page_add(page, "<td>");
		page_add_text(page, span_of(cells[i]));
	}
	for (size_t i = 0; i < listed; i++) {
		page_add(page, "<p>");
		page_add_text(page, span_of(ruling->details.items[i]));
	}
	if (more > 0) {
		page_add(page, "<p>and ");
		page_add_grouped(page, more);
		page_add(page, " more");
	}
	page_add(page, "\n");
}

void verdict_add_to_page(struct page *page, const struct verdict *verdict, const char *component)
{
	size_t rules = 0;
	size_t failed = 0;

	for (size_t i = 0; verdict && i < verdict->rulings.count; i++) {
		if (concerns(&verdict->rulings.items[i], component)) {
			rules++;
			failed += verdict->rulings.items[i].outcome == OUTCOME_FAILED;
		}
	}
	if (rules == 0)
		return;
	if (failed > 0) {
		page_add(page,
			 "<details class=verdict open><summary><b class=failed>✗ Failed</b> ");
		page_add_grouped(page, failed);
		page_add(page, " of ");
	} else {
		page_add(page, "<details class=verdict><summary><b class=passed>✓ Passed</b> ");
	}
	page_add_counted(page, rules, "rule");
	page_add(page, "</summary><div class=scroll><table>\n");
	for (size_t i = 0; i < verdict->rulings.count; i++)
		if (concerns(&verdict->rulings.items[i], component))
			add_ruling(page, &verdict->rulings.items[i]);
	page_add(page, "</table></div></details>\n");
}
