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

static void json_row(const char *key, struct span name, const struct totals *totals,
		     struct buffer *out)
{
	buffer_printf(out, "{\"%s\": ", key);
	escape_for_json(name, out);
	buffer_add(out, SPAN(", "));
	json_totals(totals, out);
	buffer_add_char(out, '}');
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
		json_row("path", source->path, &source->totals, out);
		tally_add(&tally, source->path, &(struct figures){ .now = source->totals });
	}

	buffer_add(out, SPAN("],\n\"components\": ["));
	for (size_t i = 0; i < rules->components.count; i++) {
		buffer_add(out, i > 0 ? SPAN(",\n  ") : SPAN("\n  "));
		json_row("name", span_of(rules->components.items[i].name), &tally.components[i].now,
			 out);
	}
	buffer_add_char(out, ']');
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
