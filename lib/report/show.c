/* The findings of each source in the form of a compiler's messages, so that editors jump to them;
 * and on request the source around them, with its counts. */
#include <inttypes.h>

#include "base/escape.h"
#include "filter/exclusions.h"
#include "model/test_sets.h"
#include "report/findings.h"
#include "report/formats.h"
#include "report/writer.h"

enum { TAB_STOP = 8, MOST_NAMED_TESTS = 3 };

#define BOLD "\033[1m"
#define RED "\033[31m"
#define YELLOW "\033[33m"
#define FAINT "\033[2m"
#define PLAIN "\033[0m"

struct printer {
	const struct show_options *options;
	const struct source_view *view;
	struct buffer path; /* escaped */
	struct buffer *out;
	const struct test_list *tests;
	struct test_sets sets; /* empty unless the data has test names */
};

static void set_colour(const struct printer *printer, const char *colour)
{
	if (printer->options->in_colour)
		buffer_add(printer->out, span_of(colour));
}

static void print_finding(const struct printer *printer, uint32_t line, const char *text)
{
	set_colour(printer, BOLD);
	buffer_add(printer->out, buffer_span(&printer->path));
	buffer_add_char(printer->out, ':');
	buffer_add_decimal(printer->out, line);
	buffer_add_char(printer->out, ':');
	set_colour(printer, PLAIN);
	buffer_add_char(printer->out, ' ');
	escape_for_terminal(span_of(text), printer->out);
	buffer_add_char(printer->out, '\n');
}

static bool has_missed_branch(const struct source *source, uint32_t line)
{
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		const struct block_list *const blocks = &source->blocks[type];

		for (size_t i = block_list_find(blocks, line);
		     i < blocks->count && blocks->items[i].line == line; i++)
			for (uint32_t k = 0; k < blocks->items[i].count; k++)
				if (!blocks->items[i].branches[k].taken &&
				    !blocks->items[i].branches[k].excluded)
					return true;
	}
	return false;
}

/* Tabs become spaces, as the margin would put them out of step. */
static void print_code(struct span code, struct buffer *out)
{
	for (size_t column = 0; code.size > 0;) {
		const size_t size = code.size;
		const struct span part = span_cut(&code, '\t');

		escape_for_terminal(part, out);
		column += span_characters(part);
		if (part.size < size) {
			buffer_printf(out, "%*s", (int)(TAB_STOP - column % TAB_STOP), "");
			column += TAB_STOP - column % TAB_STOP;
		}
	}
}

static void print_tests(const struct printer *printer, const struct test_set *set)
{
	set_colour(printer, PLAIN FAINT);
	for (uint32_t i = 0; i < smaller_of(set->count, MOST_NAMED_TESTS); i++) {
		buffer_add(printer->out, i > 0 ? SPAN(", ") : SPAN("  <- "));
		escape_for_terminal(test_list_name(printer->tests, set->tests[i]), printer->out);
	}
	if (set->count > MOST_NAMED_TESTS)
		buffer_printf(printer->out, " and %" PRIu32 " more", set->count - MOST_NAMED_TESTS);
}

/* The margin is gcov's: ##### for a missed line, and a star where a branch was missed. */
static void print_source_line(const struct printer *printer, struct source_text *text,
			      uint32_t number)
{
	const struct source *const source = printer->view->sum;
	const size_t index = source_find_line(source, number);
	const bool has_count = index < source->line_count && source->lines[index].number == number;
	const struct span code = text_line(text, number);
	struct buffer *const out = printer->out;

	if (has_count && source->lines[index].count == 0) {
		set_colour(printer, RED);
		buffer_printf(out, "%9s ", "#####");
	} else if (has_count) {
		const bool is_partial = has_missed_branch(source, number);

		set_colour(printer, is_partial ? YELLOW : "");
		buffer_printf(out, "%9" PRIu64 "%c", source->lines[index].count,
			      is_partial ? '*' : ' ');
	} else {
		const bool is_excluded =
			exclusion_of(printer->view->exclusions, number) == EXCLUDES_LINE;

		set_colour(printer, is_excluded ? FAINT : "");
		buffer_printf(out, "%9s ", is_excluded ? "excluded" : "");
	}
	buffer_printf(out, " %5" PRIu32 " |%s", number, code.size > 0 ? " " : "");
	print_code(code, out);
	if (has_count && printer->sets.count > 0)
		print_tests(printer, &printer->sets.items[printer->sets.of_line[index]]);
	set_colour(printer, PLAIN);
	buffer_add_char(out, '\n');
}

/* Findings whose lines and context touch are printed together, above one piece of the source. */
static void print_with_source(const struct printer *printer, const finding_list *findings,
			      struct source_text *text)
{
	const uint64_t context = printer->options->full ? UINT32_MAX : printer->options->context;
	size_t next = 0;

	do {
		const struct finding *const items = findings->items;
		const uint64_t first =
			next < findings->count
				? subtract_saturating(items[next].lines.first, context)
				: 0;
		uint64_t last = first + context;

		for (; next < findings->count && items[next].lines.first <= last + context + 1;
		     next++) {
			print_finding(printer, items[next].lines.first, items[next].text);
			last = larger_of(last, items[next].lines.last + context);
		}
		if (findings->count == 0)
			print_finding(printer, 1, "nothing was missed");
		last = smaller_of(last, text_line_count(text));
		for (uint64_t line = larger_of(first, 1); line <= last; line++)
			print_source_line(printer, text, (uint32_t)line);
		buffer_add_char(printer->out, '\n');
	} while (next < findings->count);
}

static bool add_findings(const struct report *report, const struct source_view *view,
			 const struct report_part *part, struct error *error)
{
	const struct show_options *const options = &report->context->show;
	struct printer printer = { options, view, .out = part->text,
				   .tests = &report->context->tests };
	finding_list findings = { 0 };
	struct source_text *text = NULL;

	(void)error;
	findings_collect(view, &findings);
	escape_for_terminal(view->path, &printer.path);
	if (findings.count > 0 ? options->full || options->context != NO_CONTEXT
			       : options->full && (!view->changes || view->changes->file)) {
		text = source_file_text(view->file);
		if (!text)
			problems_add(view->problems, PROBLEM_NO_SOURCE,
				     source_file_location(view->file), 0, "%s",
				     view->file->failure);
	}
	if (text && printer.tests->tests.count > 0)
		printer.sets = test_sets_find(view->tests, view->sum, printer.tests, false);
	if (text)
		print_with_source(&printer, &findings, text);
	for (size_t i = 0; !text && i < findings.count; i++)
		print_finding(&printer, findings.items[i].lines.first, findings.items[i].text);
	buffer_free(&printer.path);
	vector_free(&findings);
	return true;
}

/* No worker sees a changed file that has no data. */
static void print_file_without_data(const struct changed_file *changed,
				    struct report_writer *writer)
{
	const line_set *const unmeasured = &changed->lists[DELTA_UNMEASURED];
	struct printer printer = { &writer->report->context->show, .out = writer->out };
	struct buffer text = { 0 };

	escape_for_terminal(changed->file->path, &printer.path);
	for (size_t i = 0; i < unmeasured->count; i++, text.size = 0) {
		findings_describe(DELTA_UNMEASURED, unmeasured->items[i], &text);
		print_finding(&printer, unmeasured->items[i].first, buffer_string(&text));
	}
	buffer_free(&text);
	buffer_free(&printer.path);
}

static bool write_findings(struct report_writer *writer)
{
	const struct changes *const changes = writer->results->changes;

	writer_copy_texts(writer);
	for (size_t i = 0; changes && i < changes->count; i++)
		if (!changes->files[i].has_data)
			print_file_without_data(&changes->files[i], writer);
	return true;
}

const struct report_format show_format = {
	.name = "show",
	.help = "what was not covered, as 'covfold show' prints it",
	.needs = NEEDS_ALL_SHARDS | NEEDS_TARGETS | NEEDS_TEST_LIST,
	.source = add_findings,
	.write = write_findings,
};
