/* The lcov tracefile, as a report. */
#include "model/sparse.h"
#include "report/formats.h"
#include "report/writer.h"

static bool add_sections(const struct report *report, const struct source_view *view,
			 const struct report_part *part, struct error *error)
{
	const struct report_context *const context = report->context;
	struct source_group group = group_with_test_names(view->tests, test_name_clean);

	(void)error;
	if ((context->style.sparse || group.is_sparse) && !context->is_fragment)
		group = sparse_arrange(&group, view->sum);
	for (size_t i = 0; i < group.count; i++)
		tracefile_write(&group.sources[i], &context->style, part->text);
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
