#include "report/list.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/path.h"
#include "model/rate.h"
#include "report/prefix.h"

enum { RATE_WIDTH = 5, MISSED_WIDTH = 6, SHORTEST_NAME = 4 };

struct column {
	const char *title;
	enum kind kind;
	int width; /* of the number of points */
	int narrow_width;
};

struct layout {
	struct column columns[KINDS];
	size_t column_count;
	int name_width;
	int missed_width; /* 0 if there is no such column */
};

static uint64_t missed_lines(const struct totals *totals)
{
	return totals->lines.found - totals->lines.hit;
}

static int by_path(const void *left, const void *right)
{
	return span_compare(((const struct source_totals *)left)->path,
			    ((const struct source_totals *)right)->path);
}

static int by_missed(const void *left, const void *right)
{
	const int order =
		compare_numbers(missed_lines(&((const struct source_totals *)right)->totals),
				missed_lines(&((const struct source_totals *)left)->totals));

	return order ? order : by_path(left, right);
}

/* A source with no lines comes last. */
static double line_rate(const struct source_totals *source)
{
	const struct ratio lines = source->totals.lines;

	return lines.found ? (double)lines.hit / (double)lines.found : 2;
}

static int by_rate(const void *left, const void *right)
{
	const int order =
		(line_rate(left) > line_rate(right)) - (line_rate(left) < line_rate(right));

	return order ? order : by_missed(left, right);
}

static bool is_separator(char c)
{
	return c == '/' || c == '\\'; /* the paths may be from Windows */
}

/* How much of the first path, up to a separator, all of the sorted paths share. */
static size_t common_directory(const source_totals_list *sources)
{
	const struct span first = sources->items[0].path;
	const struct span last = sources->items[sources->count - 1].path;
	size_t size = 0;

	for (size_t i = 0; i < first.size && i < last.size && first.data[i] == last.data[i]; i++)
		if (is_separator(first.data[i]))
			size = i + 1;
	return size;
}

/* With its final separator. */
static struct span directory_of(struct span path, size_t common, uint32_t depth)
{
	size_t size = common;
	uint32_t levels = 0;

	for (size_t i = common; i < path.size && (depth == 0 || levels < depth); i++) {
		if (is_separator(path.data[i])) {
			size = i + 1;
			levels += i > 0;
		}
	}
	return size ? span_first(path, size) : SPAN("./");
}

static void roll_up(source_totals_list *rows, uint32_t depth)
{
	const size_t common = rows->count ? common_directory(rows) : 0;
	size_t kept = 0;

	for (size_t i = 0; i < rows->count; i++)
		rows->items[i].path = directory_of(rows->items[i].path, common, depth);
	vector_sort(rows, by_path);
	for (size_t i = 0; i < rows->count; i++) {
		if (kept > 0 && span_equal(rows->items[kept - 1].path, rows->items[i].path))
			totals_add(&rows->items[kept - 1].totals, &rows->items[i].totals);
		else
			rows->items[kept++] = rows->items[i];
	}
	rows->count = kept;
}

static int width_for(uint64_t number, int least)
{
	const int digits = snprintf(NULL, 0, "%" PRIu64, number);

	return digits > least ? digits : least;
}

static int width_of(struct span name)
{
	return (int)span_characters(name);
}

/* What lcov allows for all four columns. */
enum { WIDE_COLUMNS = 51, NARROW_COLUMNS = 44 };

/* Sets the width of the names on a page of `width`, and says whether the columns are narrow. */
static bool fit_page(int *names, int width)
{
	const bool narrow = *names + WIDE_COLUMNS > width;
	const int room = width - (narrow ? NARROW_COLUMNS : WIDE_COLUMNS);
	const int padded = *names + (int)smaller_of(larger_of((uint64_t)*names / 2, 4), 8);

	*names = (int)larger_of((uint64_t)(padded < room ? padded
					   : room > 0    ? room
							 : 0),
				SHORTEST_NAME);
	return narrow;
}

/* The heading that a path stands under, when there is a width to keep to. */
static struct span heading_of(struct span path, struct span prefix)
{
	if (prefix.size > 0 && span_starts_with(path, prefix))
		return prefix;
	return span_first(path, path.size - path_name(path).size);
}

static struct span shown_name(struct span path, struct span prefix,
			      const struct list_options *options)
{
	if (options->width == 0 || span_equal(prefix, SPAN("/")))
		return path;
	return span_after(path, heading_of(path, prefix).size);
}

static struct layout make_layout(const source_totals_list *rows, const struct totals *sum,
				 struct span prefix, const struct list_options *options)
{
	static const struct column all[KINDS] = {
		{ "Lines", KIND_LINES, 6, 5 },
		{ "Functions", KIND_FUNCTIONS, 5, 3 },
		{ "Branches", KIND_BRANCHES, 6, 4 },
		{ "MC/DC", KIND_CONDITIONS, 6, 4 },
	};
	struct layout layout = { .name_width = (int)strlen(options->abbreviates ? "Filename"
										: "Directory") };

	for (size_t i = 0; i < rows->count; i++) {
		const int width = width_of(shown_name(rows->items[i].path, prefix, options));

		if (width > layout.name_width)
			layout.name_width = width;
	}

	const bool narrow = options->width > 0 && fit_page(&layout.name_width, (int)options->width);

	for (enum kind kind = 0; kind < KINDS; kind++) {
		struct column column = all[kind];

		if (narrow)
			column.width = column.narrow_width;
		else if (!options->abbreviates)
			column.width = width_for(totals_of(sum, kind).found, column.width);
		if (kinds_have(options->columns, kind))
			layout.columns[layout.column_count++] = column;
	}
	if (options->order == LIST_BY_MISSED)
		layout.missed_width = width_for(missed_lines(sum), MISSED_WIDTH);
	return layout;
}

/* In thousands or millions if it does not fit. */
static void write_number(uint64_t number, int width, struct buffer *out)
{
	static const char *const units[] = { "", "k", "M" };

	for (size_t i = 0; i < COUNT_OF(units); i++, number /= 1000) {
		if (width_for(number, 0) + (i > 0) <= width) {
			buffer_printf(out, " %*" PRIu64 "%s", width - (i > 0), number, units[i]);
			return;
		}
	}
	buffer_printf(out, " %*s", width, "#");
}

static void write_cells(const struct layout *layout, const struct totals *totals,
			struct buffer *out)
{
	for (size_t i = 0; i < layout->column_count; i++) {
		const struct ratio ratio = totals_of(totals, layout->columns[i].kind);

		if (ratio.found == 0)
			buffer_printf(out, "|%*s", RATE_WIDTH, "-");
		else if (ratio.hit == ratio.found)
			buffer_printf(out, "|%*s", RATE_WIDTH, "100%");
		else
			buffer_printf(out, "|%*.1f%%", RATE_WIDTH - 1, ratio_rate(ratio));
		write_number(ratio.found, layout->columns[i].width, out);
	}
	if (layout->missed_width)
		buffer_printf(out, "|%*" PRIu64, layout->missed_width, missed_lines(totals));
	buffer_add_char(out, '\n');
}

/* Gives the width of the table. */
static size_t write_heading(const struct layout *layout, const char *title, struct buffer *out)
{
	buffer_printf(out, "%*s", layout->name_width, "");
	for (size_t i = 0; i < layout->column_count; i++)
		buffer_printf(out, "|%-*s ", RATE_WIDTH + layout->columns[i].width,
			      layout->columns[i].title);
	buffer_printf(out, "%s\n", layout->missed_width ? "|Lines" : "");

	const size_t start = out->size;

	buffer_printf(out, "%-*s", layout->name_width, title);
	for (size_t i = 0; i < layout->column_count; i++)
		buffer_printf(out, "|%-*s %*s", RATE_WIDTH, "Rate", layout->columns[i].width,
			      "Num");
	if (layout->missed_width)
		buffer_printf(out, "|%*s", layout->missed_width, "Missed");
	buffer_add_char(out, '\n');
	return out->size - start - 1;
}

static void write_rule(size_t width, struct buffer *out)
{
	memset(buffer_reserve(out, width), '=', width);
	out->size += width;
	buffer_add_char(out, '\n');
}

/* A name that is too long loses its middle. */
static void write_name(struct span name, int width, struct buffer *out)
{
	if (width_of(name) <= width) {
		escape_for_terminal(name, out);
		buffer_printf(out, "%*s", width - width_of(name), "");
		return;
	}

	const int tail_width = (width - 3) / 2;
	struct span head = name;

	while (width_of(head) > width - 3 - tail_width)
		head.size--;
	while (width_of(name) > tail_width || (name.size > 0 && width_of(span_first(name, 1)) == 0))
		name = span_after(name, 1);
	escape_for_terminal(head, out);
	buffer_add(out, SPAN("..."));
	escape_for_terminal(name, out);
}

static void write_rows(const source_totals_list *rows, const struct layout *layout,
		       struct span prefix, const struct list_options *options, struct buffer *out)
{
	const bool has_headings = options->width > 0 && !span_equal(prefix, SPAN("/"));

	for (size_t i = 0; i < rows->count; i++) {
		const struct span path = rows->items[i].path;
		const struct span heading = heading_of(path, prefix);

		if (has_headings &&
		    (i == 0 || !span_equal(heading, heading_of(rows->items[i - 1].path, prefix)))) {
			buffer_add(out, i == 0 ? SPAN("[") : SPAN("\n["));
			escape_for_terminal(heading.size ? heading : SPAN("/"), out);
			buffer_add(out, SPAN("]\n"));
		}
		write_name(shown_name(path, prefix, options), layout->name_width, out);
		write_cells(layout, &rows->items[i].totals, out);
	}
}

void list_write(source_totals_list *sources, const struct list_options *options, struct buffer *out)
{
	struct totals sum = { 0 };

	for (size_t i = 0; i < sources->count; i++)
		totals_add(&sum, &sources->items[i].totals);
	if (options->by_directory)
		roll_up(sources, options->depth);
	if (options->order != LIST_BY_PATH)
		vector_sort(sources, options->order == LIST_BY_RATE ? by_rate : by_missed);

	const struct span prefix =
		options->width == 0
			? SPAN("")
			: prefix_choose(sources,
					subtract_saturating(options->width, NARROW_COLUMNS),
					options->long_percent);
	const struct layout layout = make_layout(sources, &sum, prefix, options);
	const size_t width =
		write_heading(&layout, options->by_directory ? "Directory" : "Filename", out);

	write_rule(width, out);
	write_rows(sources, &layout, prefix, options, out);
	write_rule(width, out);
	buffer_printf(out, "%*s", layout.name_width, "Total:");
	write_cells(&layout, &sum, out);
}
