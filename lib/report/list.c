/* The totals of each source, in the layout of lcov's --list --list-full-path. */
#include "report/report.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "model/group.h"
#include "report/options.h"

enum { RATE_WIDTH = 5, MISSED_WIDTH = 6, SHORTEST_NAME = 4 };

/* The last two go by lines, worst first. */
enum list_order { LIST_BY_PATH, LIST_BY_RATE, LIST_BY_MISSED };

struct column {
	const char *title;
	enum kind kind;
	int width; /* of the number of points */
	int narrow_width;
};

struct layout {
	const struct report *report;
	struct column columns[KINDS];
	size_t column_count;
	int name_width;
	int missed_width; /* 0 if there is no such column */
	int unused_width; /* likewise */
};

/* The directory that lcov's --list takes for its main heading. */

struct candidate {
	struct span directory;
	uint64_t sources;
	uint64_t too_long;
};

static void count_path(struct table *candidates, struct arena *arena, struct span path,
		       uint64_t room)
{
	for (size_t size = 1; size < path.size; size++) {
		if (path.data[size - 1] != '/')
			continue;

		const struct span directory = span_first(path, size);
		struct candidate *const candidate =
			table_intern(candidates, arena, directory, struct candidate);

		candidate->directory = directory;
		candidate->sources++;
		candidate->too_long += path.size - (size > 1 ? size : 2) > room;
	}
}

static bool is_better(const struct candidate *a, const struct candidate *b)
{
	if (a->sources != b->sources)
		return a->sources > b->sources;
	if (a->directory.size != b->directory.size)
		return a->directory.size > b->directory.size;
	return span_compare(a->directory, b->directory) < 0;
}

/* The one that holds the most sources, or of those the longest, among those below which at most
 * `long_percent` of the names are longer than `room`. It ends in a slash, or is empty. */
static struct span prefix_choose(const source_totals_list *sources, uint64_t room,
				 uint32_t long_percent)
{
	struct candidate best = { 0 };
	struct table candidates = { 0 };
	struct arena arena = { 0 };
	uint32_t position = 0;

	for (size_t i = 0; i < sources->count; i++)
		count_path(&candidates, &arena, sources->items[i].path, room);
	for (const struct candidate *each; (each = table_next(&candidates, &position));)
		if (each->too_long * 100 <= each->sources * long_percent && is_better(each, &best))
			best = *each;
	arena_free(&arena);
	return best.directory;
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

/* How much of the first path, up to a separator, all of the sorted paths share. */
static size_t common_directory(const source_totals_list *sources)
{
	const struct span first = sources->items[0].path;
	const struct span last = sources->items[sources->count - 1].path;
	size_t size = 0;

	for (size_t i = 0; i < first.size && i < last.size && first.data[i] == last.data[i]; i++)
		if (is_path_separator(first.data[i]))
			size = i + 1;
	return size;
}

/* With its final separator. */
static struct span directory_of(struct span path, size_t common, uint32_t depth)
{
	size_t size = common;
	uint32_t levels = 0;

	for (size_t i = common; i < path.size && (depth == 0 || levels < depth); i++) {
		if (is_path_separator(path.data[i])) {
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

static struct layout make_layout(const struct report_writer *writer, const source_totals_list *rows,
				 const struct totals *sum, struct span prefix,
				 const struct list_options *options)
{
	static const struct column all[KINDS] = {
		{ "Lines", KIND_LINES, 6, 5 },
		{ "Functions", KIND_FUNCTIONS, 5, 3 },
		{ "Branches", KIND_BRANCHES, 6, 4 },
		{ "MC/DC", KIND_CONDITIONS, 6, 4 },
	};
	struct layout layout = { writer->report,
				 .name_width = (int)strlen(options->abbreviates ? "Filename"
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
		if (kinds_have(writer->results->shown, kind))
			layout.columns[layout.column_count++] = column;
	}
	if (options->order == LIST_BY_MISSED)
		layout.missed_width = width_for(missed_lines(sum), MISSED_WIDTH);
	if (sum->unused.lines > 0 && !options->abbreviates)
		layout.unused_width = width_for(sum->unused.lines, MISSED_WIDTH);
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
			buffer_printf(
				out, "|%*s%%", RATE_WIDTH - 1,
				report_rate(layout->report, layout->columns[i].kind, ratio).text);
		write_number(ratio.found, layout->columns[i].width, out);
	}
	if (layout->missed_width)
		buffer_printf(out, "|%*" PRIu64, layout->missed_width, missed_lines(totals));
	if (layout->unused_width)
		buffer_printf(out, "|%*" PRIu64, layout->unused_width, totals->unused.lines);
	buffer_add_char(out, '\n');
}

/* Gives the width of the table. */
static size_t write_heading(const struct layout *layout, const char *title, struct buffer *out)
{
	buffer_printf(out, "%*s", layout->name_width, "");
	for (size_t i = 0; i < layout->column_count; i++)
		buffer_printf(out, "|%-*s ", RATE_WIDTH + layout->columns[i].width,
			      layout->columns[i].title);
	if (layout->missed_width)
		buffer_printf(out, "|%-*s", layout->unused_width ? layout->missed_width : 0,
			      "Lines");
	buffer_printf(out, "%s\n", layout->unused_width ? "|Lines" : "");

	const size_t start = out->size;

	buffer_printf(out, "%-*s", layout->name_width, title);
	for (size_t i = 0; i < layout->column_count; i++)
		buffer_printf(out, "|%-*s %*s", RATE_WIDTH, "Rate", layout->columns[i].width,
			      "Num");
	if (layout->missed_width)
		buffer_printf(out, "|%*s", layout->missed_width, "Missed");
	if (layout->unused_width)
		buffer_printf(out, "|%*s", layout->unused_width, "Unused");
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

/* `sources` is sorted by path to begin with, and is used up. */
static void write_table(struct report_writer *writer, source_totals_list *sources)
{
	const struct list_options *const options = writer->report->options;
	const struct totals sum = writer->results->totals;
	struct buffer *const out = writer->out;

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
	const struct layout layout = make_layout(writer, sources, &sum, prefix, options);
	const size_t width =
		write_heading(&layout, options->by_directory ? "Directory" : "Filename", out);

	write_rule(width, out);
	write_rows(sources, &layout, prefix, options, out);
	write_rule(width, out);
	buffer_printf(out, "%*s", layout.name_width, "Total:");
	write_cells(&layout, &sum, out);
}

static bool write_list(struct report_writer *writer)
{
	source_totals_list sources = { 0 };
	struct arena paths = { 0 };

	for (const struct source_record *source = NULL; writer_next(writer, &source);)
		*vector_push(&sources) =
			(struct source_totals){ arena_copy(&paths, source->path), source->totals };
	write_table(writer, &sources);
	vector_free(&sources);
	arena_free(&paths);
	return true;
}

static const struct report_format *check_options(void *given, const struct report_terms *terms,
						 struct error *error)
{
	struct list_options *const options = given;

	(void)terms;
	(void)error;
	options->by_directory |= options->depth > 0;
	return &list_format;
}

static const char *const orders[] = {
	[LIST_BY_PATH] = "path", [LIST_BY_RATE] = "rate", [LIST_BY_MISSED] = "missed", NULL
};

#define FIELD(member) offsetof(struct list_options, member)

// clang-format off
static const struct option_spec option_specs[] = {
	{ 0, 0, "sort", OPTION_CHOICE, FIELD(order), "KEY",
	  .help = "path (the default), rate (lowest first) or missed (most lines first)",
	  .choices = orders },
	{ 0, 0, "by-directory", OPTION_SET, FIELD(by_directory),
	  .help = "give one row to each directory" },
	{ 0, 0, "depth", OPTION_NUMBER, FIELD(depth), "N",
	  .help = "one row for each directory, down to N levels below the directory that holds all sources" },
	{ 0 },
};
// clang-format on

const struct report_format list_format = {
	.name = "list",
	.help = "the totals of each source, as 'covfold list' prints them",
	.needs = NEEDS_UNUSED,
	.options = option_specs,
	.options_size = sizeof(struct list_options),
	.check = check_options,
	.write = write_list,
};
