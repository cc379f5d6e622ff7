#include "report/html/tests.h"

#include "base/cursor.h"
#include "base/escape.h"
#include "base/hash.h"
#include "base/lines.h"
#include "base/path.h"
#include "base/text_file.h"

enum { MOST_NAMES = 10, LONGEST_NAME = 200, LARGEST_DESCRIPTIONS = 64 * MIB };

#define TESTS_PAGE "tests"

void tests_add_button(struct page *page, const struct test_sets *sets, uint32_t index)
{
	if (index == 0)
		return;
	page_add(page, "<button popovertarget=T");
	page_add_number(page, index);
	page_add(page, ">");
	page_add_counted(page, sets->items[index].count, "test");
	page_add(page, "</button>");
}

/* As "1-5 9", counting from 1. */
static void add_numbers(struct page *page, const struct test_set *set)
{
	for (uint32_t i = 0; i < set->count; i++) {
		const uint32_t first = set->tests[i];

		while (i + 1 < set->count && set->tests[i + 1] == set->tests[i] + 1)
			i++;
		page_add(page, " ");
		page_add_number(page, first + 1);
		if (set->tests[i] > first) {
			page_add(page, "-");
			page_add_number(page, set->tests[i] + 1);
		}
	}
}

void tests_add_sets(struct page *page, const struct test_sets *sets)
{
	for (size_t index = 1; index < sets->count; index++) {
		const struct test_set *const set = &sets->items[index];

		page_add(page, "<div popover id=T");
		page_add_number(page, index);
		page_add(page, "><h2>Run by ");
		page_add_counted(page, set->count, "test");
		page_add(page, "</h2><ul>");
		for (uint32_t i = 0; i < smaller_of(set->count, MOST_NAMES); i++) {
			page_add(page, "<li>");
			page_add_short_text(
				page, test_list_name(&page->report->context->tests, set->tests[i]),
				LONGEST_NAME);
		}
		page_add(page, "</ul>");
		if (set->count > MOST_NAMES) {
			page_add(page, "<p>");
			page_link(page, SPAN(""), TESTS_PAGE, 0);
			page_add(page, "All, by number</a>:<span>");
			add_numbers(page, set);
			page_add(page, "</span>");
		}
		page_add(page, "</div>\n");
	}
}

/* Pairs of a test and a line. The sets are in the order of their first lines. */
void tests_note_own_lines(const struct test_sets *sets, const struct source *sum,
			  struct buffer *text)
{
	uint32_t latest = 0;

	for (size_t i = 0; i < sum->line_count; i++) {
		if (sets->of_line[i] <= latest)
			continue;
		latest = sets->of_line[i];
		if (sets->items[latest].count > 1)
			continue;
		buffer_add_object(text, sets->items[latest].tests[0]);
		buffer_add_object(text, sum->lines[i].number);
	}
}

void tests_add_own_lines(struct report_writer *writer, struct extent text, struct page_name source,
			 struct own_lines *all, struct arena *arena)
{
	struct buffer pairs = { 0 };
	const struct span stem = text.size > 0 ? arena_copy(arena, source.stem) : SPAN("");

	writer_read_text(writer, text, &pairs);
	for (struct cursor rest = cursor_over(buffer_span(&pairs)); rest.left > 0;) {
		struct own_lines *const own = &all[cursor_u32(&rest)];
		const uint32_t line = cursor_u32(&rest);

		if (own->count++ >= MOST_OWN_PLACES)
			continue;
		own->places[own->count - 1].stem = stem;
		own->places[own->count - 1].line = line;
	}
	buffer_free(&pairs);
}

static void add_own_lines(struct page *page, const struct own_lines *own)
{
	for (uint32_t i = 0; i < smaller_of(own->count, MOST_OWN_PLACES); i++) {
		page_link(page, own->places[i].stem, SOURCE_PAGE, own->places[i].line);
		page_add_text(page, path_name(own->places[i].stem));
		buffer_printf(&page->text, ":%u</a> ", (unsigned)own->places[i].line);
	}
	if (own->count > MOST_OWN_PLACES)
		buffer_printf(&page->text, "and %u more", (unsigned)(own->count - MOST_OWN_PLACES));
}

struct description {
	struct span test;
	struct span text;
	bool is_used;
};

/* The file that gendesc writes: a TN record, and then TD records. */
struct descriptions {
	VECTOR(struct description *) items;
	struct table by_test;
	struct arena arena;
};

static bool read_descriptions(const char *path, struct descriptions *all, struct error *error)
{
	struct arena *const arena = &all->arena;
	struct description *latest = NULL;
	struct buffer joined = { 0 };
	struct span text;
	struct error cause;

	if (!text_file_read(path, LARGEST_DESCRIPTIONS, arena, &text, &cause))
		return fail_as(error, ERROR_USAGE, "cannot read %s: %.1000s", path, cause.text);

	struct lines lines = lines_of(text);

	for (bool goes_on = true; goes_on;) {
		struct span line = { 0 };

		goes_on = lines_next(&lines, &line);
		if (span_skip(&line, SPAN("TD:")))
			buffer_printf(&joined, " %.*s", SPAN_ARGS(span_trim(line)));
		else if (goes_on && !span_starts_with(line, SPAN("TN:")))
			continue;
		else if (latest)
			latest->text = arena_copy(arena, buffer_span(&joined));
		if (span_skip(&line, SPAN("TN:"))) {
			joined.size = 0;
			*vector_push(&all->items) = latest =
				arena_zeroed(arena, struct description, 1);
			latest->test = span_trim(line);
			*table_enter(&all->by_test, arena, hash_bytes(latest->test),
				     table_match_span, &latest->test) = latest;
		}
	}
	buffer_free(&joined);
	return true;
}

static void add_row(struct page *page, struct span name, struct description *description,
		    uint64_t number, struct test_figures figures, const struct own_lines *own)
{
	const uint64_t numbers[] = { figures.lines, figures.unique_lines, figures.files };

	page_add(page, "<tr><td>");
	page_add_text(page, name);
	if (description) {
		description->is_used = true;
		page_add(page, "<br><small>");
		page_add_text(page, span_trim(description->text));
		page_add(page, "</small>");
	}
	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		page_add(page, "<td>");
		page_add_grouped(page, numbers[i]);
	}
	page_add(page, "<td class=none>");
	if (number > 0)
		page_add_number(page, number);
	page_add(page, "<td class=own>");
	add_own_lines(page, own);
	page_add(page, "\n");
}

static bool write_page(const struct test_figures *figures, const struct own_lines *own_lines,
		       struct descriptions *descriptions, struct report_writer *writer)
{
	const struct report_context *const context = writer->report->context;
	struct page page = page_begin_top(writer->report, TESTS_PAGE, "Tests");

	page_add(
		&page,
		"<p class=about>A unique line is one that no other test ran.</p>"
		"<div class=scroll><table class=tests><thead><tr><th>Test<th>Lines run<th>Unique lines"
		"<th>Files<th>Number<th>Its unique lines<tbody>\n");
	for (uint32_t i = 0; i < context->tests.tests.count; i++) {
		const struct span name = test_list_name(&context->tests, i);

		add_row(&page, name, table_find_span(&descriptions->by_test, name), i + 1,
			figures[i], &own_lines[i]);
	}
	for (size_t i = 0;
	     options_of(writer->report)->keeps_descriptions && i < descriptions->items.count; i++)
		if (!descriptions->items.items[i]->is_used)
			add_row(&page, descriptions->items.items[i]->test,
				descriptions->items.items[i], 0, (struct test_figures){ 0 },
				&(struct own_lines){ 0 });
	page_add(&page, "</table></div>\n");
	return page_end(&page, writer->out, writer->error);
}

bool tests_write_page(const struct test_figures *figures, const struct own_lines *own_lines,
		      struct page *front, struct report_writer *writer)
{
	const struct report_context *const context = writer->report->context;
	const size_t count = context->tests.tests.count;
	struct descriptions descriptions = { 0 };
	bool ok = !options_of(writer->report)->descriptions ||
		  read_descriptions(options_of(writer->report)->descriptions, &descriptions,
				    writer->error);

	if (ok && (count > 0 || (options_of(writer->report)->keeps_descriptions &&
				 descriptions.items.count > 0))) {
		page_add(front, " · ");
		page_link(front, SPAN(""), TESTS_PAGE, 0);
		page_add_counted(front, count, "test");
		page_add(front, "</a>");
		ok = write_page(figures, own_lines, &descriptions, writer);
	}
	vector_free(&descriptions.items);
	arena_free(&descriptions.arena);
	return ok;
}

void tests_add_to_script(const struct test_list *list, struct buffer *out)
{
	buffer_add(out, SPAN("var covfoldTests = [\n"));
	for (uint32_t i = 0; i < list->tests.count; i++) {
		escape_for_json(test_list_name(list, i), out);
		buffer_add(out, SPAN(",\n"));
	}
	buffer_add(out, SPAN("];\n"));
}
