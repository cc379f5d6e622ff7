#include "analysis/change_summary.h"

#include "base/cursor.h"

const char *const account_keys[ACCOUNTS] = { "hit",      "missed",     "excluded",
					     "not_code", "unmeasured", "compiled_out" };
const char *const category_codes[CATEGORIES] = { "UNC", "GNC", "UIC", "GIC", "UBC", "GBC",
						 "LBC", "CBC", "EUB", "ECB", "DUB", "DCB" };

bool differs_from_baseline(const struct change_counts *counts)
{
	for (size_t kind = 0; kind < COMPARED_KINDS; kind++)
		for (enum category category = 0; category < CATEGORIES; category++)
			if (category != CATEGORY_CBC && category != CATEGORY_UBC &&
			    counts->categories[kind][category] > 0)
				return true;
	return counts->undecided[KIND_LINES] > 0;
}

void change_counts_add(struct change_counts *sum, const struct change_counts *more)
{
	totals_add(&sum->before, &more->before);
	for (enum account account = 0; account < ACCOUNTS; account++)
		sum->accounts[account] += more->accounts[account];
	sum->stale_lines += more->stale_lines;
	sum->vanished_lines += more->vanished_lines;
	sum->stale_changed_sources += more->stale_changed_sources;
	sum->unmapped_sources += more->unmapped_sources;
	for (size_t kind = 0; kind < COMPARED_KINDS; kind++)
		sum->undecided[kind] += more->undecided[kind];
	sum->added_branches.hit += more->added_branches.hit;
	sum->added_branches.found += more->added_branches.found;
	for (size_t kind = 0; kind < COMPARED_KINDS; kind++)
		for (enum category category = 0; category < CATEGORIES; category++)
			sum->categories[kind][category] += more->categories[kind][category];
}

void change_summary_encode(const struct change_summary *summary, struct buffer *note)
{
	buffer_add_object(note, summary->counts);
	for (const line_set *list = summary->lists; list < summary->lists + CHANGE_LISTS; list++) {
		const uint32_t count = (uint32_t)list->count;

		buffer_add_object(note, count);
		buffer_add(note, (struct span){ (const char *)list->items,
						count * sizeof(*list->items) });
	}
}

void change_summary_decode(struct span note, struct change_summary *summary)
{
	struct cursor cursor = cursor_over(note);

	cursor_copy_object(&cursor, summary->counts);
	for (line_set *list = summary->lists; list < summary->lists + CHANGE_LISTS; list++) {
		list->count = 0;
		for (uint32_t left = cursor_u32(&cursor); left > 0 && !cursor.failed; left--)
			cursor_copy(&cursor, vector_push(list), sizeof(struct line_range));
	}
}

void change_summary_free(struct change_summary *summary)
{
	for (size_t i = 0; i < CHANGE_LISTS; i++)
		vector_free(&summary->lists[i]);
}
