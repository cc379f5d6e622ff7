#include "report/list.h"

#include <inttypes.h>
#include <stdio.h>

enum { RATE_WIDTH = 5, MISSED_WIDTH = 6, MOST_COLUMNS = 4 };

struct column {
	const char *title;
	size_t field; /* the offset of a ratio in struct totals */
	int width;    /* of the number of points */
};

struct layout {
	struct column columns[MOST_COLUMNS];
	size_t column_count;
	int name_width;
	int missed_width; /* 0 if there is no such column */
};

static struct ratio ratio_in(const struct totals *totals, const struct column *column)
{
	return *(const struct ratio *)(const void *)((const char *)totals + column->field);
}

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

/* In characters, not bytes. */
static int width_of(struct span name)
{
	int width = 0;

	for (size_t i = 0; i < name.size; i++)
		width += (name.data[i] & 0xc0) != 0x80;
	return width;
}

static struct layout make_layout(const source_totals_list *rows, const struct totals *sum,
				 const struct list_options *options)
{
	static const struct column all[MOST_COLUMNS] = {
		{ "Lines", offsetof(struct totals, lines), 6 },
		{ "Functions", offsetof(struct totals, functions), 5 },
		{ "Branches", offsetof(struct totals, branches), 6 },
		{ "MC/DC", offsetof(struct totals, conditions), 6 },
	};
	const bool shown[MOST_COLUMNS] = { true, options->columns.functions,
					   options->columns.branches, options->columns.conditions };
	struct layout layout = { .name_width = (int)strlen("Directory") };

	for (size_t i = 0; i < MOST_COLUMNS; i++) {
		struct column column = all[i];

		column.width = width_for(ratio_in(sum, &column).found, column.width);
		if (shown[i])
			layout.columns[layout.column_count++] = column;
	}
	for (size_t i = 0; i < rows->count; i++)
		if (width_of(rows->items[i].path) > layout.name_width)
			layout.name_width = width_of(rows->items[i].path);
	if (options->order == LIST_BY_MISSED)
		layout.missed_width = width_for(missed_lines(sum), MISSED_WIDTH);
	return layout;
}

static void write_cells(const struct layout *layout, const struct totals *totals,
			struct buffer *out)
{
	for (size_t i = 0; i < layout->column_count; i++) {
		const struct ratio ratio = ratio_in(totals, &layout->columns[i]);

		if (ratio.found == 0)
			buffer_printf(out, "|%*s", RATE_WIDTH, "-");
		else if (ratio.hit == ratio.found)
			buffer_printf(out, "|%*s", RATE_WIDTH, "100%");
		else
			buffer_printf(out, "|%*.1f%%", RATE_WIDTH - 1, summary_rate(ratio));
		buffer_printf(out, " %*" PRIu64, layout->columns[i].width, ratio.found);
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
		buffer_printf(out, "|%-*s", RATE_WIDTH + 1 + layout->columns[i].width,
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

/* A control character in a name must not reach the terminal. */
static void write_name(struct span name, int width, struct buffer *out)
{
	for (size_t i = 0; i < name.size; i++) {
		if ((unsigned char)name.data[i] < ' ' || name.data[i] == 0x7f)
			buffer_add_char(out, '?');
		else
			buffer_add_char(out, name.data[i]);
	}
	buffer_printf(out, "%*s", width - width_of(name), "");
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

	const struct layout layout = make_layout(sources, &sum, options);
	const size_t width =
		write_heading(&layout, options->by_directory ? "Directory" : "Filename", out);

	write_rule(width, out);
	for (size_t i = 0; i < sources->count; i++) {
		write_name(sources->items[i].path, layout.name_width, out);
		write_cells(&layout, &sources->items[i].totals, out);
	}
	write_rule(width, out);
	buffer_printf(out, "%*s", layout.name_width, "Total:");
	write_cells(&layout, &sum, out);
}
