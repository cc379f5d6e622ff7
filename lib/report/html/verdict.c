#include "report/html/verdict.h"

#include <inttypes.h>

enum { MOST_DETAILS = 20 }; /* of one rule */

static void add_rule(struct page *page, const struct rule_words *rule)
{
	static const char *const starts[] = {
		[OUTCOME_PASSED] = "<tr><td class=passed>✓ passed",
		[OUTCOME_FAILED] = "<tr><td class=failed>✗ failed",
		[OUTCOME_SKIPPED] = "<tr><td class=none>– skipped",
	};
	const char *const cells[] = { rule->scope, rule->measure, rule->figure, rule->limit,
				      rule->remark };
	const string_list *const details = &rule->details.items;
	const size_t listed = smaller_of(details->count, MOST_DETAILS);
	const uint64_t more = details->count - listed + rule->details.more;

	buffer_add(&page->text, span_of(starts[rule->result->outcome]));
	for (size_t i = 0; i < COUNT_OF(cells); i++) {
		page_add(page, "<td>");
		page_add_text(page, span_of(cells[i]));
	}
	for (size_t i = 0; i < listed; i++) {
		page_add(page, "<p>");
		page_add_text(page, span_of(details->items[i]));
	}
	if (more > 0) {
		page_add(page, "<p>and ");
		page_add_grouped(page, more);
		page_add(page, " more");
	}
	page_add(page, "\n");
}

/* The table of components has those with no limit. */
static bool is_shown(const struct rule_words *rule)
{
	return rule->result->reason != REASON_NO_LIMIT;
}

void verdict_add_rules(struct page *page, const struct rule_words *rules, size_t count)
{
	size_t counts[OUTCOME_SKIPPED + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		counts[rules[i].result->outcome] += is_shown(&rules[i]);

	const size_t judged = counts[OUTCOME_PASSED] + counts[OUTCOME_FAILED];

	if (counts[OUTCOME_FAILED] > 0) {
		page_add(page,
			 "<details class=verdict open><summary><b class=failed>✗ Failed</b> ");
		page_add_grouped(page, counts[OUTCOME_FAILED]);
		page_add(page, " of ");
	} else if (judged > 0) {
		page_add(page, "<details class=verdict><summary><b class=passed>✓ Passed</b> ");
	} else if (counts[OUTCOME_SKIPPED] > 0) {
		page_add(page, "<details class=verdict><summary><b class=none>– Skipped</b> ");
	} else {
		return;
	}
	page_add_counted(page, judged > 0 ? judged : counts[OUTCOME_SKIPPED], "rule");
	if (judged > 0 && counts[OUTCOME_SKIPPED] > 0) {
		page_add(page, ", and skipped ");
		page_add_grouped(page, counts[OUTCOME_SKIPPED]);
	}
	page_add(page, "</summary><div class=scroll><table>\n");
	for (size_t i = 0; i < count; i++)
		if (is_shown(&rules[i]))
			add_rule(page, &rules[i]);
	page_add(page, "</table></div></details>\n");
}

/* `end` follows the names. */
static void add_list_banner(struct page *page, const struct text_list *list, const char *end)
{
	const size_t listed = smaller_of(list->items.count, MOST_DETAILS);

	if (listed == 0)
		return;
	page_add(page, "<p class=banner>");
	page_add_text(page, span_of(list->title));
	for (size_t i = 0; i < listed; i++) {
		buffer_add(&page->text, i == 0 ? SPAN(": ") : SPAN(", "));
		page_add_text(page, span_of(list->items.items[i]));
	}
	if (list->items.count + list->more > listed)
		buffer_printf(&page->text, " and %" PRIu64 " more",
			      list->items.count + list->more - listed);
	buffer_printf(&page->text, "%s.</p>\n", end);
}

void verdict_add_banners(struct page *page, const struct verdict_words *words,
			 const struct results *results)
{
	if (results->lost_data)
		page_add(
			page,
			"<p class=banner>Some data was lost to bad input, so these figures are incomplete. The messages of the run name the files.</p>\n");
	add_list_banner(page, &words->lists[LIST_OF_STALE_SOURCES], "; " STALE_ADVICE);
	add_list_banner(page, &words->lists[LIST_OF_CONFIGS], "");
}
