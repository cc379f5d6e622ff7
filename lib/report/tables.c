#include "report/tables.h"

#include <inttypes.h>

#include "base/escape.h"

void json_totals(const struct totals *totals, struct buffer *out)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		buffer_printf(out, "%s\"%s\": {\"hit\": %" PRIu64 ", \"found\": %" PRIu64 "}",
			      kind > 0 ? ", " : "", kind_name(kind), totals_of(totals, kind).hit,
			      totals_of(totals, kind).found);
}

void json_row(const char *key, struct span name, const struct totals *totals, struct buffer *out)
{
	buffer_printf(out, "{\"%s\": ", key);
	escape_for_json(name, out);
	buffer_add(out, SPAN(", "));
	json_totals(totals, out);
	buffer_add_char(out, '}');
}

void csv_head(struct buffer *out)
{
	buffer_add(out, SPAN("path"));
	for (enum kind kind = 0; kind < KINDS; kind++)
		buffer_printf(out, ",%s_hit,%s_found", kind_name(kind), kind_name(kind));
	buffer_add_char(out, '\n');
}

void csv_row(struct span path, const struct totals *totals, struct buffer *out)
{
	escape_for_csv(path, out);
	for (enum kind kind = 0; kind < KINDS; kind++)
		buffer_printf(out, ",%" PRIu64 ",%" PRIu64, totals_of(totals, kind).hit,
			      totals_of(totals, kind).found);
	buffer_add_char(out, '\n');
}

void markdown_head(const char *title, const struct summary_rows *columns, struct buffer *out)
{
	static const char *const titles[KINDS] = { "Lines", "Functions", "Branches", "Conditions" };

	buffer_printf(out, "\n| %s |", title);
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (summary_shows(columns, kind))
			buffer_printf(out, " %s |", titles[kind]);
	buffer_printf(out, "\n|:--|");
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (summary_shows(columns, kind))
			buffer_printf(out, "--:|");
	buffer_add_char(out, '\n');
}

void markdown_row(struct span name, const struct totals *totals, const struct summary_rows *columns,
		  struct buffer *out)
{
	buffer_add(out, SPAN("| "));
	escape_for_markdown(name, out);
	buffer_add(out, SPAN(" |"));
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(totals, kind);

		if (!summary_shows(columns, kind))
			continue;
		if (ratio.found == 0)
			buffer_add(out, SPAN(" - |"));
		else
			buffer_printf(out, " %.1f%% (%" PRIu64 "/%" PRIu64 ") |", ratio_rate(ratio),
				      ratio.hit, ratio.found);
	}
	buffer_add_char(out, '\n');
}
