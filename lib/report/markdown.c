/* A page for a pull request: the totals, the verdict, and the worst components and files. */
#include <inttypes.h>

#include "base/escape.h"
#include "report/report.h"
#include "report/words.h"

/* GitHub takes 65,536 characters in a comment. No character is less than a byte. */
enum { MARKDOWN_LIMIT = 65000 };

/* Room for a closing remark, after a table of rates and after a part of the verdict. */
enum { TABLE_RESERVE = 100, VERDICT_RESERVE = 200 };

struct comment {
	const struct report_writer *writer;
	struct buffer text;
};

/* Takes back what was added since `start`, if the text is now past `limit`. */
static bool fits(struct buffer *text, size_t start, size_t limit)
{
	if (text->size <= limit)
		return true;
	text->size = start;
	return false;
}

static void add_head(struct comment *comment, const char *title)
{
	static const char *const titles[KINDS] = { "Lines", "Functions", "Branches", "Conditions" };
	const struct kinds shown = comment->writer->results->shown;
	struct buffer *const out = &comment->text;

	buffer_printf(out, "\n| %s |", title);
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (kinds_have(shown, kind))
			buffer_printf(out, " %s |", titles[kind]);
	buffer_printf(out, "\n|:--|");
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (kinds_have(shown, kind))
			buffer_printf(out, "--:|");
	buffer_add_char(out, '\n');
}

static void add_row(struct comment *comment, struct span name, const struct totals *totals)
{
	struct buffer *const out = &comment->text;

	buffer_add(out, SPAN("| "));
	escape_for_markdown(name, out);
	buffer_add(out, SPAN(" |"));
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(totals, kind);

		if (!kinds_have(comment->writer->results->shown, kind))
			continue;
		if (ratio.found == 0)
			buffer_add(out, SPAN(" - |"));
		else
			buffer_printf(out, " %s%% (%" PRIu64 "/%" PRIu64 ") |",
				      report_rate(comment->writer->report, kind, ratio).text,
				      ratio.hit, ratio.found);
	}
	buffer_add_char(out, '\n');
}

/* Adds as many of the rows as `limit` allows, and frees the ranking. */
static void add_table(struct comment *comment, const char *title, struct ranking *ranking,
		      size_t limit)
{
	size_t shown = 0;

	ranking_close(ranking);
	if (ranking->offered > 0)
		add_head(comment, title);
	for (; shown < ranking->worst.count; shown++) {
		const struct ranked *const row = &ranking->worst.items[shown];
		const size_t start = comment->text.size;

		add_row(comment, span_of(row->path), &row->totals);
		if (!fits(&comment->text, start, limit - TABLE_RESERVE))
			break;
	}
	if (shown < ranking->offered)
		buffer_printf(&comment->text, "\nand %" PRIu64 " more, none of them worse\n",
			      ranking->offered - shown);
	ranking_free(ranking);
}

static void add_rule(const struct rule_words *rule, struct buffer *out)
{
	const char *const cells[] = { rule->scope, rule->measure, rule->figure, rule->limit };
	const enum outcome outcome = rule->result->outcome;

	for (size_t i = 0; i < COUNT_OF(cells); i++) {
		buffer_add(out, SPAN("| "));
		escape_for_markdown(span_of(cells[i]), out);
		buffer_add_char(out, ' ');
	}
	buffer_printf(out, outcome == OUTCOME_FAILED ? "| **%s**%s" : "| %s%s",
		      outcome_labels[outcome], *rule->remark ? ": " : "");
	escape_for_markdown(span_of(rule->remark), out);
	buffer_add(out, SPAN(" |\n"));
}

/* A list takes at most half of the room that is left, so that the next gets some too. */
static void add_list(const struct text_list *list, size_t limit, struct buffer *out)
{
	size_t start = out->size;
	size_t shown = 0;

	if (list->items.count == 0)
		return;
	limit = (size_t)subtract_saturating(start + subtract_saturating(limit, start) / 2,
					    VERDICT_RESERVE);
	buffer_add(out, SPAN("\n**"));
	escape_for_markdown(span_of(list->title), out);
	buffer_add(out, SPAN("**\n\n"));
	if (!fits(out, start, limit))
		return;
	for (; shown < list->items.count; shown++) {
		start = out->size;
		buffer_add(out, SPAN("- "));
		escape_for_markdown(span_of(list->items.items[shown]), out);
		buffer_add_char(out, '\n');
		if (!fits(out, start, limit))
			break;
	}
	if (list->items.count + list->more > shown)
		buffer_printf(out, "- and %" PRIu64 " more\n",
			      list->items.count + list->more - shown);
}

/* Failures come first. */
static void add_verdict(struct comment *comment, size_t limit)
{
	static const enum outcome order[] = { OUTCOME_FAILED, OUTCOME_PASSED, OUTCOME_SKIPPED };
	struct verdict_words words = verdict_words_of(comment->writer);
	struct buffer *const out = &comment->text;
	size_t shown = 0;

	buffer_printf(out,
		      "\n| Rule | Measure | Figure | Limit | Result |\n|:--|:--|--:|:--|:--|\n");
	for (size_t i = 0; i < COUNT_OF(order) * words.count; i++) {
		const struct rule_words *const rule = &words.rules[i % words.count];
		const size_t start = out->size;

		if (rule->result->outcome != order[i / words.count])
			continue;
		add_rule(rule, out);
		if (!fits(out, start, limit / 2 - VERDICT_RESERVE))
			break;
		shown++;
	}
	if (shown < words.count)
		buffer_printf(out, "\nand %zu more rules\n", words.count - shown);
	for (size_t i = 0; i < VERDICT_LISTS; i++)
		add_list(&words.lists[i], limit, out);
	for (size_t i = 0; i < words.count; i++)
		add_list(&words.rules[i].details, limit, out);
	verdict_words_free(&words);
}

static bool write_markdown(struct report_writer *writer)
{
	const struct report_context *const context = writer->report->context;
	const struct results *const results = writer->results;
	struct ranking files = { .kind = KIND_LINES };
	struct ranking components = { .kind = KIND_LINES };
	struct comment comment = { .writer = writer };

	for (const struct source_record *source = NULL; writer_next(writer, &source);)
		if (source->totals.lines.found > 0)
			ranking_offer(&files, name_in_project(context->places, source->path),
				      &source->totals);
	for (size_t i = 0; i < context->rules->components.count; i++)
		if (results->sums.components[i].now.lines.found > 0)
			ranking_offer(&components,
				      span_of(context->rules->components.items[i].name),
				      &results->sums.components[i].now);

	buffer_add(&comment.text, SPAN("## Coverage"));
	if (writer->verdict)
		buffer_printf(&comment.text, ": the gate %s",
			      writer->verdict->passed ? "passed" : "failed");
	buffer_add_char(&comment.text, '\n');
	add_head(&comment, "");
	add_row(&comment, SPAN("Total"), &results->totals);
	if (results->totals.unused.functions > 0) {
		buffer_add(&comment.text, SPAN("\nUnused, and so not in the rates: "));
		describe_unused(results->totals.unused, &comment.text);
		buffer_add_char(&comment.text, '\n');
	}
	if (writer->verdict)
		add_verdict(&comment, MARKDOWN_LIMIT * 2 / 3);
	add_table(&comment, "Component", &components, MARKDOWN_LIMIT * 5 / 6);
	add_table(&comment, "File", &files, MARKDOWN_LIMIT);
	buffer_add(writer->out, buffer_span(&comment.text));
	buffer_free(&comment.text);
	return true;
}

const struct report_format markdown_format = {
	.name = "markdown",
	.help = "a summary for a pull request or a job page",
	.needs = NEEDS_UNUSED | NEEDS_ALL_SHARDS | NEEDS_COMPONENTS,
	.write = write_markdown,
};
