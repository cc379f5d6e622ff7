/* A page for a pull request: the totals, the verdict, and the worst components and files. */
#include <inttypes.h>

#include "base/escape.h"
#include "gate/present.h"
#include "model/rate.h"
#include "report/formats.h"
#include "report/writer.h"

/* GitHub takes 65,536 characters in a comment. No character is less than a byte. */
enum { MARKDOWN_LIMIT = 65000, MARKDOWN_RESERVE = 100 };

static void markdown_head(const char *title, const struct kinds *columns, struct buffer *out)
{
	static const char *const titles[KINDS] = { "Lines", "Functions", "Branches", "Conditions" };

	buffer_printf(out, "\n| %s |", title);
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (kinds_have(*columns, kind))
			buffer_printf(out, " %s |", titles[kind]);
	buffer_printf(out, "\n|:--|");
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (kinds_have(*columns, kind))
			buffer_printf(out, "--:|");
	buffer_add_char(out, '\n');
}

static void markdown_row(struct span name, const struct totals *totals, const struct kinds *columns,
			 struct buffer *out)
{
	buffer_add(out, SPAN("| "));
	escape_for_markdown(name, out);
	buffer_add(out, SPAN(" |"));
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(totals, kind);

		if (!kinds_have(*columns, kind))
			continue;
		if (ratio.found == 0)
			buffer_add(out, SPAN(" - |"));
		else
			buffer_printf(out, " %.1f%% (%" PRIu64 "/%" PRIu64 ") |", ratio_rate(ratio),
				      ratio.hit, ratio.found);
	}
	buffer_add_char(out, '\n');
}

/* Adds as many of the rows as `limit` allows. */
static void add_markdown_table(const char *title, struct ranking *ranking,
			       const struct kinds *columns, size_t limit, struct buffer *page)
{
	size_t shown = 0;

	if (ranking->offered == 0)
		return;
	ranking_close(ranking);
	markdown_head(title, columns, page);
	for (; shown < ranking->worst.count; shown++) {
		const struct ranked *const row = &ranking->worst.items[shown];
		const size_t start = page->size;

		markdown_row(span_of(row->path), &row->totals, columns, page);
		if (page->size + MARKDOWN_RESERVE > limit) {
			page->size = start;
			break;
		}
	}
	if (shown < ranking->offered)
		buffer_printf(page, "\nand %" PRIu64 " more, none of them worse\n",
			      ranking->offered - shown);
}

static bool write_markdown(struct report_writer *writer)
{
	const struct results *const results = writer->results;
	const struct verdict *const verdict = results->verdict;
	const struct gate_rules *const rules = writer->report->context->rules;
	struct tally tally = tally_start(rules);
	struct ranking files = { .kind = KIND_LINES };
	struct ranking components = { .kind = KIND_LINES };
	struct buffer page = { 0 };

	for (const struct written_source *source = NULL; writer_next(writer, &source);) {
		tally_add(&tally, source->path, &(struct figures){ .now = source->totals });
		if (source->totals.lines.found > 0)
			ranking_offer(&files, report_short_name(writer->report, source->path),
				      &source->totals);
	}
	for (size_t i = 0; i < rules->components.count; i++)
		if (tally.components[i].now.lines.found > 0)
			ranking_offer(&components, span_of(rules->components.items[i].name),
				      &tally.components[i].now);

	buffer_add(&page, SPAN("## Coverage"));
	if (verdict)
		buffer_printf(&page, ": the gate %s", verdict->passed ? "passed" : "failed");
	buffer_add_char(&page, '\n');
	markdown_head("", &results->rows, &page);
	markdown_row(SPAN("Total"), &results->totals, &results->rows, &page);
	if (verdict)
		present_as_markdown(verdict, MARKDOWN_LIMIT * 2 / 3, &page);
	add_markdown_table("Component", &components, &results->rows, MARKDOWN_LIMIT * 5 / 6, &page);
	add_markdown_table("File", &files, &results->rows, MARKDOWN_LIMIT, &page);
	buffer_add(writer->out, buffer_span(&page));

	buffer_free(&page);
	ranking_free(&components);
	ranking_free(&files);
	tally_free(&tally);
	return true;
}

const struct report_format markdown_format = {
	.name = "markdown",
	.help = "a summary for a pull request or a job page",
	.needs = NEEDS_ALL_SHARDS,
	.write = write_markdown,
};
