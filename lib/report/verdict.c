/* The verdict as a table for the terminal. */
#include <inttypes.h>

#include "base/escape.h"
#include "report/words.h"

enum { COLUMNS = 4, FEW_DETAILS = 20 };

static const struct rule_words titles = { .scope = "Rule", "Measure", "Figure", .limit = "Limit" };

static const char *cell_of(const struct rule_words *rule, size_t column)
{
	const char *const cells[COLUMNS] = { rule->scope, rule->measure, rule->figure,
					     rule->limit };

	return cells[column];
}

static void add_coloured(const struct report_writer *writer, const char *text, enum outcome outcome)
{
	static const char *const colours[] = { "\033[32m", "\033[1;31m", "\033[33m" };
	const bool in_colour = writer->report->is_on_terminal;

	buffer_printf(writer->out, "%s%s%s", in_colour ? colours[outcome] : "", text,
		      in_colour ? "\033[0m" : "");
}

static void add_cells(const struct rule_words *rule, const size_t *widths, struct buffer *out)
{
	for (size_t column = 0; column < COLUMNS; column++) {
		const size_t start = out->size;

		escape_for_terminal(span_of(cell_of(rule, column)), out);

		const size_t width = span_characters(span_after(buffer_span(out), start));

		buffer_printf(out, "%*s",
			      (int)larger_of(subtract_saturating(widths[column] + 2, width), 1),
			      "");
	}
}

static void add_list(const struct text_list *list, bool in_full, struct buffer *out)
{
	const size_t count = list->items.count;
	const size_t shown = in_full ? count : smaller_of(count, FEW_DETAILS);

	if (count == 0)
		return;
	buffer_add_char(out, '\n');
	escape_for_terminal(span_of(list->title), out);
	buffer_add(out, SPAN(":\n"));
	for (size_t i = 0; i < shown; i++) {
		buffer_add(out, SPAN("  "));
		escape_for_terminal(span_of(list->items.items[i]), out);
		buffer_add_char(out, '\n');
	}
	if (count + list->more > shown)
		buffer_printf(out, "  and %" PRIu64 " more%s\n", count + list->more - shown,
			      shown < count ? "; -v lists them" : "");
}

static bool write_table(struct report_writer *writer)
{
	const struct verdict *const verdict = writer->verdict;
	const bool in_full = writer->report->is_verbose;
	struct verdict_words words = verdict_words_of(writer);
	struct buffer *const out = writer->out;
	size_t widths[COLUMNS] = { 0 };

	for (size_t i = 0; i <= words.count; i++)
		for (size_t column = 0; column < COLUMNS; column++)
			widths[column] = larger_of(
				widths[column],
				span_characters(span_of(cell_of(
					i < words.count ? &words.rules[i] : &titles, column))));
	add_cells(&titles, widths, out);
	buffer_add(out, SPAN("Result\n"));
	for (const struct rule_words *rule = words.rules; rule < words.rules + words.count;
	     rule++) {
		add_cells(rule, widths, out);
		add_coloured(writer, outcome_labels[rule->result->outcome], rule->result->outcome);
		buffer_printf(out, "%s%s\n", *rule->remark ? ": " : "", rule->remark);
	}
	for (size_t i = 0; i < words.count; i++)
		add_list(&words.rules[i].details, in_full, out);
	for (size_t i = 0; i < VERDICT_LISTS; i++)
		add_list(&words.lists[i], in_full || i == ADDED_MISSED || i == ADDED_UNMEASURED,
			 out);
	buffer_add_char(out, '\n');
	add_coloured(writer, verdict->passed ? "The gate passed" : "The gate failed",
		     verdict->passed ? OUTCOME_PASSED : OUTCOME_FAILED);
	buffer_printf(
		out, ": %zu ok, %zu failed, %zu skipped\n", verdict_count(verdict, OUTCOME_PASSED),
		verdict_count(verdict, OUTCOME_FAILED), verdict_count(verdict, OUTCOME_SKIPPED));
	verdict_words_free(&words);
	return true;
}

const struct report_format verdict_format = {
	.name = "verdict",
	.help = "the table of rules, as 'covfold gate' prints it",
	.needs = NEEDS_ALL_SHARDS | NEEDS_VERDICT | KEEPS_TO_CHANGES,
	.write = write_table,
};
