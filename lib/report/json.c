/* The totals of each source and component, and the verdict, as JSON. docs/reports.md has the
 * layout. */
#include <inttypes.h>

#include "base/escape.h"
#include "report/report.h"
#include "report/words.h"

static void json_totals(const struct totals *totals, struct buffer *out)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		buffer_printf(out, "%s\"%s\": {\"hit\": %" PRIu64 ", \"found\": %" PRIu64 "}",
			      kind > 0 ? ", " : "", kind_name(kind), totals_of(totals, kind).hit,
			      totals_of(totals, kind).found);
}

static void json_unused(struct unused unused, struct buffer *out)
{
	buffer_printf(out, ", \"unused\": {\"functions\": %" PRIu64 ", \"lines\": %" PRIu64 "}",
		      unused.functions, unused.lines);
}

/* The object is left open. */
static void begin_row(const char *key, struct span name, const struct totals *totals,
		      struct buffer *out)
{
	buffer_printf(out, "{\"%s\": ", key);
	escape_for_json(name, out);
	buffer_add(out, SPAN(", "));
	json_totals(totals, out);
	json_unused(totals->unused, out);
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
static void json_changed(const struct change_counts *counts, struct buffer *out)
{
	buffer_add(out, SPAN(", \"changed\": {"));
	json_counts("lines", account_keys, counts->accounts, ACCOUNTS, out);
	buffer_printf(out, ", \"branches\": {\"hit\": %" PRIu64 ", \"found\": %" PRIu64 "}}",
		      counts->added_branches.hit, counts->added_branches.found);
}

static void json_comparison(const struct change_counts *counts, struct buffer *out)
{
	buffer_add(out, SPAN(", \"baseline\": {"));
	json_totals(&counts->before, out);
	buffer_add(out, SPAN("}, \"comparison\": {"));
	for (enum kind kind = 0; kind <= KIND_BRANCHES; kind++) {
		buffer_add(out, kind > 0 ? SPAN(", ") : SPAN(""));
		json_counts(kind_name(kind), category_codes, counts->categories[kind], CATEGORIES,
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
static void json_source(const struct results *results, const struct source_record *source,
			struct buffer *out)
{
	struct change_summary summary = { 0 };

	begin_row("path", source->path, &source->totals, out);
	change_summary_decode(source->changes, &summary);
	if (results->sums.has_diff && source->changed_file)
		json_changed(&summary.counts, out);
	if (results->sums.has_baseline && differs_from_baseline(&summary.counts)) {
		json_comparison(&summary.counts, out);
		json_ranges("lost_lines", &summary.lists[LOST_LINES], out);
		json_ranges("gained_lines", &summary.lists[GAINED_LINES], out);
	}
	buffer_add_char(out, '}');
	change_summary_free(&summary);
}

static void json_text(const char *key, const char *text, struct buffer *out)
{
	buffer_printf(out, "\"%s\": ", key);
	escape_for_json(span_of(text), out);
	buffer_add(out, SPAN(", "));
}

static void json_list(const struct text_list *list, struct buffer *out)
{
	buffer_printf(out, "\"%s\": [", list->key);
	for (size_t i = 0; i < list->items.count; i++) {
		buffer_add(out, i > 0 ? SPAN(", ") : SPAN(""));
		escape_for_json(span_of(list->items.items[i]), out);
	}
	buffer_add_char(out, ']');
}

static void json_verdict(const struct report_writer *writer)
{
	static const char *const outcomes[] = { "passed", "failed", "skipped" };
	struct verdict_words words = verdict_words_of(writer);
	struct buffer *const out = writer->out;

	buffer_printf(out, ",\n\"gate\": {\"passed\": %s, \"rules\": [",
		      writer->verdict->passed ? "true" : "false");
	for (const struct rule_words *rule = words.rules; rule < words.rules + words.count;
	     rule++) {
		buffer_add(out, rule > words.rules ? SPAN(",\n  {") : SPAN("\n  {"));
		json_text("rule", rule->scope, out);
		json_text("measure", rule->measure, out);
		json_text("limit", rule->limit, out);
		json_text("outcome", outcomes[rule->result->outcome], out);
		json_text("remark", rule->remark, out);
		buffer_printf(out,
			      "\"hit\": %" PRIu64 ", \"found\": %" PRIu64
			      ", \"shortfall\": %" PRIu64 ", ",
			      rule->result->ratio.hit, rule->result->ratio.found,
			      rule->result->shortfall);
		json_list(&rule->details, out);
		buffer_add_char(out, '}');
	}
	buffer_add_char(out, ']');
	for (size_t i = 0; i < VERDICT_LISTS; i++) {
		buffer_add(out, SPAN(",\n  "));
		json_list(&words.lists[i], out);
	}
	buffer_add_char(out, '}');
	verdict_words_free(&words);
}

static bool write_json(struct report_writer *writer)
{
	const struct results *const results = writer->results;
	const struct gate_rules *const rules = writer->report->context->rules;
	const char *separator = "\n  ";
	struct buffer *const out = writer->out;

	buffer_printf(
		out,
		"{\"format\": \"covfold-report\", \"version\": 1,\n\"totals\": {\"files\": %" PRIu64
		", ",
		results->totals.sources);
	json_totals(&results->totals, out);
	json_unused(results->totals.unused, out);

	buffer_add(out, SPAN("},\n\"files\": ["));
	for (const struct source_record *source = NULL; writer_next(writer, &source);) {
		buffer_add(out, span_of(separator));
		json_source(results, source, out);
		separator = ",\n  ";
	}
	buffer_add(out, SPAN("],\n\"components\": ["));
	separator = "\n  ";
	for (size_t i = 0; i < rules->components.count; i++) {
		if (component_is_void(&rules->components.items[i],
				      &results->sums.components[i].now))
			continue;
		buffer_add(out, span_of(separator));
		separator = ",\n  ";
		begin_row("name", span_of(rules->components.items[i].name),
			  &results->sums.components[i].now, out);
		buffer_add_char(out, '}');
	}
	buffer_add_char(out, ']');
	if (results->sums.has_diff)
		json_changed(&results->sums.all.changes, out);
	if (results->sums.has_baseline)
		json_comparison(&results->sums.all.changes, out);
	if (writer->verdict)
		json_verdict(writer);
	buffer_add(out, SPAN("}\n"));

	return true;
}

const struct report_format json_format = {
	.name = "json",
	.help = "the totals of each source and component, and the verdict",
	.needs = NEEDS_UNUSED | NEEDS_ALL_SHARDS | NEEDS_COMPONENTS,
	.write = write_json,
};
