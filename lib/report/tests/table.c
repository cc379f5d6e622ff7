/* A row for each test: the lines that it ran, and those that only it ran. */
#include <inttypes.h>

#include "base/escape.h"
#include "report/tests/answers.h"
#include "report/tests/figures.h"

enum { WIDEST_NAME = 80 }; /* a longer one pushes its own figures to the right */

static bool add_source(const struct report *report, const struct source_view *view,
		       const struct report_part *part, struct error *error)
{
	const struct test_sets sets =
		test_sets_find(view->tests, view->sum, &report->context->tests, false);

	(void)error;
	test_figures_encode(&sets, part->text);
	return true;
}

static void write_text(const struct test_list *list, const struct test_figures *figures,
		       struct buffer *out)
{
	size_t width = strlen("Test");

	for (uint32_t i = 0; i < list->tests.count; i++)
		width = larger_of(
			width, smaller_of(span_characters(test_list_name(list, i)), WIDEST_NAME));
	buffer_printf(out, "%-*s  %9s  %9s  %6s\n", (int)width, "Test", "Lines", "Unique", "Files");
	for (uint32_t i = 0; i < list->tests.count; i++) {
		const struct span name = test_list_name(list, i);

		escape_for_terminal(name, out);
		buffer_printf(out, "%*s  %9" PRIu64 "  %9" PRIu64 "  %6" PRIu64 "\n",
			      (int)subtract_saturating(width, span_characters(name)), "",
			      figures[i].lines, figures[i].unique_lines, figures[i].files);
	}
}

static void write_csv(const struct test_list *list, const struct test_figures *figures,
		      struct buffer *out)
{
	buffer_add(out, SPAN("test,lines,unique_lines,files\r\n"));
	for (uint32_t i = 0; i < list->tests.count; i++) {
		escape_for_csv(test_list_name(list, i), out);
		buffer_printf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\r\n", figures[i].lines,
			      figures[i].unique_lines, figures[i].files);
	}
}

static void write_json(const struct test_list *list, const struct test_figures *figures,
		       struct buffer *out)
{
	buffer_add(out, SPAN("{\"format\": \"covfold-tests\", \"version\": 1, \"tests\": ["));
	for (uint32_t i = 0; i < list->tests.count; i++) {
		buffer_printf(out, "%s\n  {\"name\": ", i > 0 ? "," : "");
		escape_for_json(test_list_name(list, i), out);
		buffer_printf(out,
			      ", \"lines\": %" PRIu64 ", \"unique_lines\": %" PRIu64
			      ", \"files\": %" PRIu64 "}",
			      figures[i].lines, figures[i].unique_lines, figures[i].files);
	}
	buffer_add(out, SPAN("]}\n"));
}

static bool write_table(struct report_writer *writer)
{
	static void (*const writers[])(const struct test_list *, const struct test_figures *,
				       struct buffer *) = {
		[TABLE_TEXT] = write_text, [TABLE_CSV] = write_csv, [TABLE_JSON] = write_json
	};
	const struct report_context *const context = writer->report->context;
	struct test_figures *const figures =
		memory_new(context->tests.tests.count, sizeof(*figures));

	for (const struct written_source *source = NULL; writer_next(writer, &source);)
		test_figures_add(writer, source->part.text, figures);
	writers[context->questions.format](&context->tests, figures, writer->out);
	memory_free(figures);
	return true;
}

const struct report_format test_table_answer = { .source = add_source, .write = write_table };
