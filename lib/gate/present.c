#include "gate/present.h"

#include <inttypes.h>

#include "base/escape.h"

enum { COLUMNS = 4, FEW_DETAILS = 20, MARKDOWN_RESERVE = 200 };

static const char *const outcome_names[] = { "passed", "failed", "skipped" };
static const char *const outcome_labels[] = { "ok", "FAIL", "skip" };
static const char *const outcome_colours[] = { "\033[32m", "\033[1;31m", "\033[33m" };
static const struct ruling titles = { "Rule", "Measure", "Figure", "Limit", .remark = "" };

static const char *cell_of(const struct ruling *ruling, size_t column)
{
	const char *const cells[COLUMNS] = { ruling->scope, ruling->measure, ruling->figure,
					     ruling->limit };

	return cells[column];
}

static void add_coloured(struct buffer *out, const char *text, enum outcome outcome, bool in_colour)
{
	buffer_printf(out, "%s%s%s", in_colour ? outcome_colours[outcome] : "", text,
		      in_colour ? "\033[0m" : "");
}

static void add_cells(const struct ruling *ruling, const size_t *widths, struct buffer *out)
{
	for (size_t column = 0; column < COLUMNS; column++) {
		const struct span cell = span_of(cell_of(ruling, column));
		const size_t start = out->size;

		escape_for_terminal(cell, out);
		buffer_printf(out, "%*s",
			      (int)larger_of(subtract_saturating(widths[column] + 2,
								 span_characters(span_after(
									 buffer_span(out), start))),
					     1),
			      "");
	}
}

static void add_list(const char *title, const string_list *items, uint64_t more, bool in_full,
		     struct buffer *out)
{
	const size_t shown = in_full ? items->count : smaller_of(items->count, FEW_DETAILS);

	if (items->count == 0)
		return;
	buffer_add_char(out, '\n');
	escape_for_terminal(span_of(title), out);
	buffer_add(out, SPAN(":\n"));
	for (size_t i = 0; i < shown; i++) {
		buffer_add(out, SPAN("  "));
		escape_for_terminal(span_of(items->items[i]), out);
		buffer_add_char(out, '\n');
	}
	if (items->count + more > shown)
		buffer_printf(out, "  and %" PRIu64 " more%s\n", items->count + more - shown,
			      shown < items->count ? "; -v lists them" : "");
}

const char *ruling_title(const struct ruling *ruling, struct buffer *title)
{
	title->size = 0;
	buffer_printf(title, "%s, %s", ruling->scope, ruling->measure);
	return buffer_string(title);
}

void present_as_table(const struct verdict *verdict, bool in_colour, bool in_full,
		      struct buffer *out)
{
	const struct ruling *const rulings = verdict->rulings.items;
	const size_t count = verdict->rulings.count;
	struct buffer title = { 0 };
	size_t widths[COLUMNS] = { 0 };

	for (size_t i = 0; i <= count; i++)
		for (size_t column = 0; column < COLUMNS; column++)
			widths[column] =
				larger_of(widths[column],
					  span_characters(span_of(cell_of(
						  i < count ? &rulings[i] : &titles, column))));
	add_cells(&titles, widths, out);
	buffer_add(out, SPAN("Result\n"));
	for (size_t i = 0; i < count; i++) {
		add_cells(&rulings[i], widths, out);
		add_coloured(out, outcome_labels[rulings[i].outcome], rulings[i].outcome,
			     in_colour);
		buffer_printf(out, "%s%s\n", *rulings[i].remark ? ": " : "", rulings[i].remark);
	}
	for (size_t i = 0; i < count; i++)
		add_list(ruling_title(&rulings[i], &title), &rulings[i].details,
			 rulings[i].more_details, in_full, out);
	for (size_t i = 0; i < LISTINGS; i++)
		add_list(listing_names[i].title, &verdict->listings[i].items,
			 verdict->listings[i].more,
			 in_full || i == DELTA_MISSED || i == DELTA_UNMEASURED, out);
	buffer_add_char(out, '\n');
	add_coloured(out, verdict->passed ? "The gate passed" : "The gate failed",
		     verdict->passed ? OUTCOME_PASSED : OUTCOME_FAILED, in_colour);
	buffer_printf(
		out, ": %zu ok, %zu failed, %zu skipped\n", verdict_count(verdict, OUTCOME_PASSED),
		verdict_count(verdict, OUTCOME_FAILED), verdict_count(verdict, OUTCOME_SKIPPED));
	buffer_free(&title);
}

/* Takes back what was added since `start`, if it leaves no room for a closing remark. */
static bool fits(struct buffer *out, size_t start, size_t limit)
{
	if (out->size + MARKDOWN_RESERVE <= limit)
		return true;
	out->size = start;
	return false;
}

static void add_markdown_row(const struct ruling *ruling, struct buffer *out)
{
	for (size_t column = 0; column < COLUMNS; column++) {
		buffer_add(out, SPAN("| "));
		escape_for_markdown(span_of(cell_of(ruling, column)), out);
		buffer_add_char(out, ' ');
	}
	buffer_printf(out, ruling->outcome == OUTCOME_FAILED ? "| **%s**%s" : "| %s%s",
		      outcome_labels[ruling->outcome], *ruling->remark ? ": " : "");
	escape_for_markdown(span_of(ruling->remark), out);
	buffer_add(out, SPAN(" |\n"));
}

/* A list takes at most half of the room that is left, so that the next gets some too. */
static void add_markdown_list(const char *title, const string_list *items, uint64_t more,
			      size_t limit, struct buffer *out)
{
	size_t start = out->size;
	size_t shown = 0;

	if (items->count == 0)
		return;
	limit = start + (size_t)subtract_saturating(limit, start) / 2;
	buffer_add(out, SPAN("\n**"));
	escape_for_markdown(span_of(title), out);
	buffer_add(out, SPAN("**\n\n"));
	if (!fits(out, start, limit))
		return;
	for (; shown < items->count; shown++) {
		start = out->size;
		buffer_add(out, SPAN("- "));
		escape_for_markdown(span_of(items->items[shown]), out);
		buffer_add_char(out, '\n');
		if (!fits(out, start, limit))
			break;
	}
	if (items->count + more > shown)
		buffer_printf(out, "- and %" PRIu64 " more\n", items->count + more - shown);
}

void present_as_markdown(const struct verdict *verdict, size_t limit, struct buffer *out)
{
	static const enum outcome order[] = { OUTCOME_FAILED, OUTCOME_PASSED, OUTCOME_SKIPPED };
	const struct ruling *const rulings = verdict->rulings.items;
	const size_t count = verdict->rulings.count;
	struct buffer title = { 0 };
	size_t shown = 0;

	buffer_printf(out,
		      "\n| Rule | Measure | Figure | Limit | Result |\n|:--|:--|--:|:--|:--|\n");
	for (size_t i = 0; i < COUNT_OF(order) * count; i++) {
		const size_t start = out->size;

		if (rulings[i % count].outcome != order[i / count])
			continue;
		add_markdown_row(&rulings[i % count], out);
		if (!fits(out, start, limit / 2))
			break;
		shown++;
	}
	if (shown < count)
		buffer_printf(out, "\nand %zu more rules\n", count - shown);
	for (size_t i = 0; i < LISTINGS; i++)
		add_markdown_list(listing_names[i].title, &verdict->listings[i].items,
				  verdict->listings[i].more, limit, out);
	for (size_t i = 0; i < count; i++)
		add_markdown_list(ruling_title(&rulings[i], &title), &rulings[i].details,
				  rulings[i].more_details, limit, out);
	buffer_free(&title);
}

static void add_json_text(const char *key, const char *text, struct buffer *out)
{
	buffer_printf(out, "\"%s\": ", key);
	escape_for_json(span_of(text), out);
	buffer_add(out, SPAN(", "));
}

static void add_json_list(const char *key, const string_list *items, struct buffer *out)
{
	buffer_printf(out, "\"%s\": [", key);
	for (size_t i = 0; i < items->count; i++) {
		buffer_add(out, i > 0 ? SPAN(", ") : SPAN(""));
		escape_for_json(span_of(items->items[i]), out);
	}
	buffer_add_char(out, ']');
}

void present_as_json(const struct verdict *verdict, struct buffer *out)
{
	buffer_printf(out, "{\"passed\": %s, \"rules\": [", verdict->passed ? "true" : "false");
	for (size_t i = 0; i < verdict->rulings.count; i++) {
		const struct ruling *const ruling = &verdict->rulings.items[i];

		buffer_add(out, i > 0 ? SPAN(",\n  {") : SPAN("\n  {"));
		add_json_text("rule", ruling->scope, out);
		add_json_text("measure", ruling->measure, out);
		add_json_text("limit", ruling->limit, out);
		add_json_text("outcome", outcome_names[ruling->outcome], out);
		add_json_text("remark", ruling->remark, out);
		buffer_printf(out,
			      "\"hit\": %" PRIu64 ", \"found\": %" PRIu64
			      ", \"shortfall\": %" PRIu64 ", ",
			      ruling->ratio.hit, ruling->ratio.found, ruling->shortfall);
		add_json_list("details", &ruling->details, out);
		buffer_add_char(out, '}');
	}
	buffer_add_char(out, ']');
	for (size_t i = 0; i < LISTINGS; i++) {
		buffer_add(out, SPAN(",\n  "));
		add_json_list(listing_names[i].key, &verdict->listings[i].items, out);
	}
	buffer_add_char(out, '}');
}

void ruling_sentence(const struct ruling *ruling, struct buffer *out)
{
	buffer_printf(out, "%s, against a limit of %s%s%s", ruling->figure, ruling->limit,
		      *ruling->remark ? ": " : "", ruling->remark);
}
