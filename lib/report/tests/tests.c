/* The report of `covfold tests`, which hands over to the answer for the question that was asked. */
#include "base/cursor.h"
#include "base/escape.h"
#include "report/formats.h"
#include "report/tests/answers.h"

static const struct report_format *const answers[] = {
	[ASK_TABLE] = &test_table_answer,
	[ASK_LINE] = &line_answer,
	[ASK_AFFECTED] = &affected_answer,
	[ASK_MINIMAL] = &minimal_answer,
	[ASK_USEFUL_INPUTS] = &useful_inputs_answer,
	[ASK_FUNCTION_MAP] = &function_map_answer,
};

static bool has_run(const struct source *source, const line_set *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		for (size_t k = source_find_line(source, lines->items[i].first);
		     k < source->line_count && source->lines[k].number <= lines->items[i].last; k++)
			if (source->lines[k].count > 0)
				return true;
	return false;
}

void selection_add(const struct report *report, const struct source_view *view,
		   const line_set *lines, struct buffer *text)
{
	const struct source_group tests = group_with_test_names(view->tests, test_name_escape);

	for (size_t i = 0; i < tests.count; i++) {
		const struct source *const source = &tests.sources[i];
		const struct listed_test *const test =
			test_list_find(&report->context->tests, source->key.test);

		if (test && has_run(source, lines))
			buffer_add_object(text, test->number);
	}
}

bool *selection_new(const struct report_writer *writer)
{
	return memory_new(writer->report->context->tests.tests.count, sizeof(bool));
}

void selection_read(struct report_writer *writer, struct extent text, bool *is_selected)
{
	struct buffer numbers = { 0 };

	if (writer_read_text(writer, text, &numbers))
		for (struct cursor rest = cursor_over(buffer_span(&numbers)); rest.left > 0;)
			is_selected[cursor_u32(&rest)] = true;
	buffer_free(&numbers);
}

void selection_write(struct report_writer *writer, const bool *is_selected)
{
	for (uint32_t test = 0; test < writer->report->context->tests.tests.count; test++)
		if (is_selected[test]) {
			escape_for_terminal(test_list_name(&writer->report->context->tests, test),
					    writer->out);
			buffer_add_char(writer->out, '\n');
		}
}

static bool add_source(const struct report *report, const struct source_view *view,
		       const struct report_part *part, struct error *error)
{
	return answers[report->context->questions.question]->source(report, view, part, error);
}

static bool write_answer(struct report_writer *writer)
{
	const struct report_context *const context = writer->report->context;

	if (context->tests.tests.count > 0 || tests_are_inputs(&context->questions))
		return answers[context->questions.question]->write(writer);
	problems_add(writer->results->problems, PROBLEM_NO_TESTS, "", 0,
		     "the data does not say which test ran what");
	return true;
}

const struct report_format tests_format = {
	.name = "tests",
	.help = "the lines of each test, as 'covfold tests' prints them",
	.needs = NEEDS_TEST_LIST | NEEDS_ALL_SHARDS,
	.source = add_source,
	.write = write_answer,
};
