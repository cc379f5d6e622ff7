/* The lcov tracefile, as a report. */
#include "report/formats.h"
#include "report/writer.h"

static bool add_sections(const struct report *report, const struct source_view *view,
			 const struct report_part *part, struct error *error)
{
	(void)error;
	for (size_t i = 0; i < view->tests->count; i++)
		tracefile_write(&view->tests->sources[i], &report->context->style, part->text);
	return true;
}

static bool write_tracefile(struct report_writer *writer)
{
	const string_list *const comments = writer->report->context->comments;

	buffer_add(writer->out, writer->results->fragment_comments);
	for (size_t i = 0; i < comments->count; i++)
		tracefile_write_comment(span_of(comments->items[i]), writer->out);
	writer_copy_texts(writer);
	return true;
}

const struct report_format tracefile_format = {
	.name = "lcov",
	.help = "an lcov tracefile",
	.needs = NEEDS_TESTS,
	.source = add_sections,
	.write = write_tracefile,
};
