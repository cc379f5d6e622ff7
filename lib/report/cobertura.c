/* Cobertura's XML (coverage-04.dtd). It has no place for MC/DC, or for branches on a line that has
 * no count. */
#include <inttypes.h>

#include "base/escape.h"
#include "report/formats.h"
#include "report/writer.h"
#include "report/xml.h"

#define TAIL SPAN("</classes>\n</package>\n</packages>\n</coverage>\n")

static double fraction(struct ratio ratio)
{
	return ratio.found ? (double)ratio.hit / (double)ratio.found : 0;
}

static void add_rates(const struct totals *totals, struct buffer *out)
{
	buffer_printf(out, " line-rate=\"%.6f\" branch-rate=\"%.6f\" complexity=\"0\"",
		      fraction(totals->lines), fraction(totals->branches));
}

/* The time is left at 0, so that the same data gives the same bytes. */
static void add_head(const struct totals *totals, struct span base, struct buffer *out)
{
	buffer_printf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage");
	add_rates(totals, out);
	xml_add_number(out, SPAN(" lines-covered=\""), totals->lines.hit);
	xml_add_number(out, SPAN(" lines-valid=\""), totals->lines.found);
	xml_add_number(out, SPAN(" branches-covered=\""), totals->branches.hit);
	xml_add_number(out, SPAN(" branches-valid=\""), totals->branches.found);
	buffer_printf(out, " version=\"" PACKAGE_NAME " " PACKAGE_VERSION "\" timestamp=\"0\">\n"
			   "<sources>\n<source>");
	escape_for_xml(base, out);
	buffer_printf(out, "</source>\n</sources>\n<packages>\n<package name=\"all\"");
	add_rates(totals, out);
	buffer_printf(out, ">\n<classes>\n");
}

/* Readers in Java take the count for an int, and a larger one for an error or a miss. */
static void begin_line(uint32_t number, uint64_t count, struct buffer *out)
{
	xml_add_number(out, SPAN("<line number=\""), number);
	xml_add_number(out, SPAN(" hits=\""), smaller_of(count, INT32_MAX));
}

static void add_method(const struct function *function, struct buffer *out)
{
	buffer_add(out, SPAN("<method name=\""));
	escape_for_xml(function->name, out);
	xml_add_number(out, SPAN("\" signature=\"\" line-rate=\""), function->count > 0);
	buffer_add(out, SPAN(" branch-rate=\"0\" complexity=\"0\"><lines>"));
	begin_line(function->start_line, function->count, out);
	buffer_add(out, SPAN("/></lines></method>\n"));
}

static void add_class(const struct source *source, const struct totals *totals, struct span name,
		      struct buffer *out)
{
	size_t next_block = 0;

	buffer_add(out, SPAN("<class name=\""));
	escape_for_xml(name, out);
	buffer_add(out, SPAN("\" filename=\""));
	escape_for_xml(name, out);
	buffer_add_char(out, '"');
	add_rates(totals, out);
	buffer_add(out, SPAN(">\n<methods>\n"));
	for (size_t i = 0; i < source->function_count; i++)
		add_method(&source->functions[i], out);
	buffer_add(out, SPAN("</methods>\n<lines>\n"));
	for (const struct line *line = source->lines; line < source->lines + source->line_count;
	     line++) {
		const struct ratio branches = branches_on(source, line->number, &next_block);

		begin_line(line->number, line->count, out);
		if (branches.found > 0)
			buffer_printf(out,
				      " branch=\"true\" condition-coverage=\"%" PRIu64
				      "%% (%" PRIu64 "/%" PRIu64 ")\"/>\n",
				      branches.hit * 100 / branches.found, branches.hit,
				      branches.found);
		else
			buffer_add(out, SPAN(" branch=\"false\"/>\n"));
	}
	buffer_add(out, SPAN("</lines>\n</class>\n"));
}

static bool add_source(const struct report *report, const struct source_view *view,
		       const struct report_part *part, struct error *error)
{
	(void)error;
	add_class(view->sum, &view->totals, report_short_name(report, view->path), part->text);
	return true;
}

static bool write_all(struct report_writer *writer)
{
	add_head(&writer->results->totals, writer->report->context->base, writer->out);
	writer_copy_texts(writer);
	buffer_add(writer->out, TAIL);
	return true;
}

static bool write_changed(struct report_writer *writer)
{
	const struct changes *const changes = writer->results->changes;
	struct totals totals = { 0 };

	for (const struct written_source *source = NULL; writer_next(writer, &source);)
		if (changes_find(changes, source->path))
			totals_add(&totals, &source->totals);
	add_head(&totals, writer->report->context->base, writer->out);
	for (const struct written_source *source = NULL; writer_next(writer, &source);)
		if (changes_find(changes, source->path))
			writer_copy_text(writer, source);
	buffer_add(writer->out, TAIL);
	return true;
}

const struct report_format cobertura_format = {
	.name = "cobertura",
	.help = "Cobertura's XML, for GitLab, Jenkins and Azure",
	.needs = NEEDS_ALL_SHARDS,
	.source = add_source,
	.write = write_all,
};

const struct report_format cobertura_changed_format = {
	.name = "cobertura-changed",
	.help = "the same for only the files that the diff changes",
	.needs = NEEDS_ALL_SHARDS | NEEDS_VERDICT | NEEDS_DIFF,
	.source = add_source,
	.write = write_changed,
};
