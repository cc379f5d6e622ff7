/* The totals of each source, as CSV. */
#include <inttypes.h>

#include "base/escape.h"
#include "report/report.h"

static void csv_head(struct buffer *out)
{
	buffer_add(out, SPAN("path"));
	for (enum kind kind = 0; kind < KINDS; kind++)
		buffer_printf(out, ",%s_hit,%s_found", kind_name(kind), kind_name(kind));
	buffer_add_char(out, '\n');
}

static void csv_row(struct span path, const struct totals *totals, struct buffer *out)
{
	escape_for_csv(path, out);
	for (enum kind kind = 0; kind < KINDS; kind++)
		buffer_printf(out, ",%" PRIu64 ",%" PRIu64, totals_of(totals, kind).hit,
			      totals_of(totals, kind).found);
	buffer_add_char(out, '\n');
}

static bool write_csv(struct report_writer *writer)
{
	csv_head(writer->out);
	for (const struct source_record *source = NULL; writer_next(writer, &source);)
		csv_row(source->path, &source->totals, writer->out);
	return true;
}

const struct report_format csv_format = {
	.name = "csv",
	.help = "the totals of each source",
	.needs = NEEDS_ALL_SHARDS,
	.write = write_csv,
};
