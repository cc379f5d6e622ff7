/* The totals of each source and component, and the verdict, as JSON. docs/reports.md has the
 * layout. */
#include <inttypes.h>

#include "base/escape.h"
#include "gate/present.h"
#include "report/formats.h"
#include "report/writer.h"

static void json_totals(const struct totals *totals, struct buffer *out)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		buffer_printf(out, "%s\"%s\": {\"hit\": %" PRIu64 ", \"found\": %" PRIu64 "}",
			      kind > 0 ? ", " : "", kind_name(kind), totals_of(totals, kind).hit,
			      totals_of(totals, kind).found);
}

/* The object is left open. */
static void begin_row(const char *key, struct span name, const struct totals *totals,
		      struct buffer *out)
{
	buffer_printf(out, "{\"%s\": ", key);
	escape_for_json(name, out);
	buffer_add(out, SPAN(", "));
	json_totals(totals, out);
}

static void json_counts(const char *key, const char *const *names, const uint64_t *counts,
			size_t count, struct buffer *out)
{
	buffer_printf(out, "\"%s\": {", key);
	for (size_t i = 0; i < count; i++)
		buffer_printf(out, "%s\"%s\": %" PRIu64, i > 0 ? ", " : "", names[i], counts[i]);
	buffer_add_char(out, '}');
}

/* These two append keys to an open object. */
static void json_changed(const struct delta_figures *figures, struct buffer *out)
{
	buffer_add(out, SPAN(", \"changed\": {"));
	json_counts("lines", account_keys, figures->accounts, ACCOUNTS, out);
	buffer_printf(out, ", \"branches\": {\"hit\": %" PRIu64 ", \"found\": %" PRIu64 "}}",
		      figures->added_branches.hit, figures->added_branches.found);
}

static void json_comparison(const struct delta_figures *figures, struct buffer *out)
{
	buffer_add(out, SPAN(", \"baseline\": {"));
	json_totals(&figures->before, out);
	buffer_add(out, SPAN("}, \"comparison\": {"));
	for (enum kind kind = 0; kind <= KIND_BRANCHES; kind++) {
		buffer_add(out, kind > 0 ? SPAN(", ") : SPAN(""));
		json_counts(kind_name(kind), category_codes, figures->categories[kind], CATEGORIES,
			    out);
	}
	buffer_add_char(out, '}');
}

static void json_ranges(const char *key, const line_set *lines, struct buffer *out)
{
	buffer_printf(out, ", \"%s\": [", key);
	for (size_t i = 0; i < lines->count; i++)
		buffer_printf(out, "%s[%" PRIu32 ", %" PRIu32 "]", i > 0 ? ", " : "",
			      lines->items[i].first, lines->items[i].last);
	buffer_add_char(out, ']');
}

/* Only a source that was changed, or that differs from the baseline, has more than its totals. */
static void json_source(const struct results *results, const struct written_source *source,
			struct buffer *out)
{
	struct delta delta = { 0 };

	begin_row("path", source->path, &source->totals, out);
	delta_decode(source->delta, &delta);
	if (results->changes && changes_find(results->changes, source->path))
		json_changed(&delta.figures, out);
	if (results->digest && delta_differs(&delta.figures)) {
		json_comparison(&delta.figures, out);
		json_ranges("lost_lines", &delta.lists[DELTA_LOST + KIND_LINES], out);
		json_ranges("gained_lines", &delta.lists[DELTA_GAINED + KIND_LINES], out);
	}
	buffer_add_char(out, '}');
	delta_free(&delta);
}

static bool write_json(struct report_writer *writer)
{
	const struct results *const results = writer->results;
	const struct gate_rules *const rules = writer->report->context->rules;
	struct tally tally = tally_start(rules);
	struct buffer *const out = writer->out;

	buffer_printf(
		out,
		"{\"format\": \"covfold-report\", \"version\": 1,\n\"totals\": {\"files\": %" PRIu64
		", ",
		results->totals.sources);
	json_totals(&results->totals, out);

	buffer_add(out, SPAN("},\n\"files\": ["));
	for (const struct written_source *source = NULL; writer_next(writer, &source);) {
		buffer_add(out, tally.all.now.sources > 0 ? SPAN(",\n  ") : SPAN("\n  "));
		json_source(results, source, out);
		tally_add(&tally, source->path, &(struct figures){ .now = source->totals });
	}

	buffer_add(out, SPAN("],\n\"components\": ["));
	for (size_t i = 0; i < rules->components.count; i++) {
		buffer_add(out, i > 0 ? SPAN(",\n  ") : SPAN("\n  "));
		begin_row("name", span_of(rules->components.items[i].name),
			  &tally.components[i].now, out);
		buffer_add_char(out, '}');
	}
	buffer_add_char(out, ']');
	if (results->changes)
		json_changed(&results->tally->all.delta, out);
	if (results->digest)
		json_comparison(&results->tally->all.delta, out);
	if (results->verdict) {
		buffer_add(out, SPAN(",\n\"gate\": "));
		present_as_json(results->verdict, out);
	}
	buffer_add(out, SPAN("}\n"));
	tally_free(&tally);
	return true;
}

const struct report_format json_format = {
	.name = "json",
	.help = "the totals of each source and component, and the verdict",
	.needs = NEEDS_ALL_SHARDS,
	.write = write_json,
};
