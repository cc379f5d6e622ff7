#include "report/tests/tests.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "base/escape.h"
#include "base/path.h"
#include "tracefile/fields.h"

bool tests_are_known(const struct report_writer *writer)
{
	if (writer->report->context->tests.tests.count > 0)
		return true;
	problems_add(writer->results->problems, PROBLEM_NO_TESTS, "", 0,
		     "the data does not say which test ran what");
	return false;
}

static bool has_run(const struct source *source, const line_set *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		if (source_has_run(source, lines->items[i].first, lines->items[i].last))
			return true;
	return false;
}

void selection_add(const struct report *report, struct analysis *analysis, const line_set *lines,
		   struct buffer *text)
{
	const struct source_group tests = group_with_test_names(analysis->tests, test_name_escape);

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

struct share {
	uint32_t test;
	uint32_t lines;
	uint32_t unique_lines;
};

void test_figures_encode(const struct test_sets *sets, struct buffer *text)
{
	struct table by_test = { 0 };
	struct arena arena = { 0 };
	uint32_t position = 0;

	for (const struct test_set *set = sets->items; set < sets->items + sets->count; set++) {
		for (uint32_t i = 0; i < set->count; i++) {
			void **const place = table_enter(&by_test, &arena,
							 hash_number(set->tests[i]), NULL, NULL);

			if (!*place)
				*place = arena_zeroed(&arena, struct share, 1);

			struct share *const share = *place;

			share->test = set->tests[i];
			share->lines += set->lines;
			share->unique_lines += set->count == 1 ? set->lines : 0;
		}
	}
	for (const struct share *share; (share = table_next(&by_test, &position));)
		buffer_add_object(text, *share);
	arena_free(&arena);
}

void test_figures_add(struct report_writer *writer, struct extent text,
		      struct test_figures *figures)
{
	struct buffer shares = { 0 };
	const bool ok = writer_read_text(writer, text, &shares);

	for (struct cursor rest = cursor_over(buffer_span(&shares)); ok && rest.left > 0;) {
		struct share share;

		cursor_copy_object(&rest, share);
		figures[share.test].lines += share.lines;
		figures[share.test].unique_lines += share.unique_lines;
		figures[share.test].files++;
	}
	buffer_free(&shares);
}

/* The table has a row for each test: the lines that it ran, and those that only it ran. */

enum { WIDEST_NAME = 80 }; /* a longer one pushes its own figures to the right */

static bool add_source(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error)
{
	const struct test_sets sets =
		test_sets_find(analysis->tests, &analysis->sum, &report->context->tests, false);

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
	const struct tests_options *const options = writer->report->options;

	if (!tests_are_known(writer))
		return true;

	struct test_figures *const figures =
		memory_new(context->tests.tests.count, sizeof(*figures));

	for (const struct source_record *source = NULL; writer_next(writer, &source);)
		test_figures_add(writer, source->text, figures);
	writers[options->format](&context->tests, figures, writer->out);
	memory_free(figures);
	return true;
}

static bool parse_place(struct tests_options *options, const struct report_terms *terms,
			struct error *error)
{
	const char *const colon = strrchr(options->place, ':');
	struct span numbers = span_of(colon ? colon + 1 : "");
	const bool is_range = span_find(numbers, SPAN("-"));
	const struct span first = span_cut(&numbers, '-');

	if (!colon || colon == options->place || !field_number(first, &options->lines.first) ||
	    !field_number(is_range ? numbers : first, &options->lines.last) ||
	    options->lines.first == 0 || options->lines.last < options->lines.first)
		return fail_as(error, ERROR_USAGE,
			       "--line needs FILE:N or FILE:N-M, such as src/parse.c:41, not '%s'",
			       options->place);
	options->file = path_normalize(
		terms->arena, (struct span){ options->place, (size_t)(colon - options->place) });
	options->full_file = path_resolve(terms->arena, terms->working_directory, options->file);
	return true;
}

static const struct report_format *check_options(void *given, const struct report_terms *terms,
						 struct error *error)
{
	struct tests_options *const options = given;

	if (terms->diff_is_upcoming && option_origin(terms->given, &options->format) != FROM_FLAG)
		options->format = TABLE_TEXT;

	const int questions = (options->place != NULL) + options->minimal + terms->diff_is_upcoming;

	if (questions > 1)
		error_set(error, ERROR_USAGE,
			  "give only one of --line, --affected-since, --diff and --minimal");
	else if (questions > 0 && option_origin(terms->given, &options->format) == FROM_FLAG &&
		 !(terms->diff_is_upcoming && options->format != TABLE_CSV))
		error_set(
			error, ERROR_USAGE,
			"--format is for the table, and json also for the tests that a change needs");
	else if (options->place)
		return parse_place(options, terms, error) ? &line_answer : NULL;
	else if (terms->diff_is_upcoming)
		return options->spared ? &carrying_answer : &affected_answer;
	else
		return options->minimal ? &minimal_answer : &tests_format;
	return NULL;
}

static const char *const table_formats[] = {
	[TABLE_TEXT] = "text", [TABLE_CSV] = "csv", [TABLE_JSON] = "json", NULL
};

#define FIELD(member) offsetof(struct tests_options, member)

// clang-format off
static const struct option_spec option_specs[] = {
	{ 0, 0, "line", OPTION_TEXT, FIELD(place), "FILE:N[-M]",
	  .help = "name the tests that ran that line, or any of those lines" },
	{ 0, 0, "minimal", OPTION_SET, FIELD(minimal),
	  .help = "name a few tests that reach every line and branch that the whole suite does" },
	{ 0, 0, "format", OPTION_CHOICE, FIELD(format), "NAME",
	  .help = "print the table as text (the default), csv or json; or the tests that a change needs as json", .choices = table_formats },
	{ 0 },
};
// clang-format on

const struct report_format tests_format = {
	.name = "tests",
	.help = "the lines of each test, as 'covfold tests' prints them",
	.needs = ANSWER_NEEDS,
	.options = option_specs,
	.options_size = sizeof(struct tests_options),
	.check = check_options,
	.source = add_source,
	.write = write_table,
};
