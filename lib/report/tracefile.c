/* The lcov tracefile, as a report. */
#include "model/sparse.h"
#include "report/report.h"

static bool add_sections(const struct report *report, struct analysis *analysis,
			 const struct report_part *part, struct error *error)
{
	const struct report_context *const context = report->context;
	struct source_group group = group_with_test_names(analysis->tests, test_name_clean);

	(void)error;
	if ((context->style.sparse || group.is_sparse) && !context->style.is_fragment)
		group = sparse_arrange(&group, &analysis->sum);
	tracefile_write_optimised(analysis->may_be_optimised, part->text);
	tracefile_write_stamp(analysis->stamp, part->text);
	for (size_t i = 0; i < group.count; i++)
		tracefile_write(&group.sources[i], &context->style, part->text);
	return true;
}

static bool write_tracefile(struct report_writer *writer)
{
	const string_list *const comments = writer->report->options;

	buffer_add(writer->out, writer->results->fragment_comments);
	for (size_t i = 0; comments && i < comments->count; i++)
		tracefile_write_comment(span_of(comments->items[i]), writer->out);
	tracefile_write_roster(writer->report->context->roster, writer->out);
	writer_copy_texts(writer);
	return true;
}

static const struct option_spec option_specs[] = {
	{ 0, 0, "comment", OPTION_LIST, 0, "TEXT",
	  .help = "begin the tracefile with this comment" },
	{ 0 },
};

const struct report_format tracefile_format = {
	.name = "lcov",
	.help = "an lcov tracefile",
	.needs = NEEDS_TESTS,
	.options = option_specs,
	.options_size = sizeof(string_list),
	.source = add_sections,
	.write = write_tracefile,
};

const struct report_format record_format = {
	.needs = NEEDS_TESTS | NEEDS_COMPONENTS | NEEDS_ALL_SHARDS,
	.source = add_sections,
	.write = write_tracefile,
};
