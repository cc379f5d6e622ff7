/* Profiles as an Excel workbook. */
#include "profile/views.h"

#ifdef HAVE_XLSXWRITER

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "profile/book.h"

enum {
	NAME_COLUMNS = 2, /* the run and the path */
	STATISTICS = 3,   /* rows, above the files' header */
	CHART_POINTS = 120,
	SUMMARY_WIDTH = 56,
	PATH_WIDTH = 72,
	LINE_HEIGHT = 15,
};

static void put_fact(struct book *book, struct cell *cell, enum fact fact)
{
	static const char *const units[] = { " (s)", " (MB)", " (%)", "" };
	static const double scales[] = { 1e6, (double)MIB, 1, 1 };
	static const uint8_t decimals[] = { 3, 1, 1, 0 };
	const enum measure measure = fact_specs[fact].measure;
	char label[64];

	snprintf(label, sizeof(label), "%s%s", fact_specs[fact].label, units[measure]);
	put_text(book, cell, label, book->bold);
	for (size_t i = 0; i < book->profiles->count; i++)
		put_number(book, cell,
			   book->profiles->items[i].overview.facts[fact] / scales[measure],
			   book->decimals[decimals[measure]]);
	next_row(cell);
}

/* One row for each name that any run has in the list at `offset`. */
static void put_amounts(struct book *book, struct cell *cell, const char *title, size_t offset,
			double scale)
{
	struct overview all = { 0 };

	for (size_t i = 0; i < book->profiles->count; i++) {
		const amount_list *const list =
			(const void *)((const char *)&book->profiles->items[i].overview + offset);

		for (size_t k = 0; k < list->count; k++)
			overview_add(&all, &all.phases, span_of(list->items[k].name), 0);
	}
	for (size_t i = 0; all.phases.count > 0 && i <= book->profiles->count; i++)
		put_text(book, cell, i == 0 ? title : " ", book->heading);
	for (size_t row = 0; row < all.phases.count; row++) {
		next_row(cell);
		put_text(book, cell, all.phases.items[row].name, NULL);
		for (size_t i = 0; i < book->profiles->count; i++) {
			const amount_list *const list =
				(const void *)((const char *)&book->profiles->items[i].overview +
					       offset);

			put_number(book, cell, amount_of(list, all.phases.items[row].name) / scale,
				   book->decimals[scale > 1 ? 3 : 0]);
		}
	}
	if (all.phases.count > 0)
		next_row(cell);
	overview_free(&all);
}

static void put_descriptions(struct book *book, struct cell *cell)
{
	static const char *const labels[] = { "Run", "Command", "Host", "Outcome", "Diagnosis" };
	struct buffer diagnosis = { 0 };

	for (size_t row = 0; row < COUNT_OF(labels); row++, next_row(cell)) {
		size_t lines = 1;

		put_text(book, cell, labels[row], row == 0 ? book->heading : book->wrapped);
		for (size_t i = 0; i < book->profiles->count; i++) {
			const struct profile *const profile = &book->profiles->items[i];

			diagnosis.size = 0;
			diagnosis_write(profile, &diagnosis);
			for (size_t k = 0; k < diagnosis.size; k++)
				if (diagnosis.data[k] == '\n')
					diagnosis.data[k] = ' ';

			const char *const texts[] = { profile->name, profile->overview.command,
						      profile->overview.host,
						      profile->overview.outcome,
						      buffer_string(&diagnosis) };

			put_text(book, cell, texts[row], row == 0 ? book->heading : book->wrapped);
			lines = larger_of(lines, 1 + strlen(texts[row]) / (SUMMARY_WIDTH - 6));
		}
		xlsx.worksheet_set_row(cell->sheet, cell->row,
				       (double)(smaller_of(lines, 24) * LINE_HEIGHT), NULL);
	}
	buffer_free(&diagnosis);
}

static void write_summary(struct book *book)
{
	struct cell cell = book_add_sheet(book, "Summary", 0,
					  (struct widths){ 32, SUMMARY_WIDTH, SUMMARY_WIDTH });

	xlsx.worksheet_freeze_panes(cell.sheet, 1, 1);
	put_descriptions(book, &cell);
	for (enum fact fact = 0; fact < FACTS; fact++)
		put_fact(book, &cell, fact);
	put_amounts(book, &cell, "Phases (s)", offsetof(struct overview, phases), 1e6);
	put_amounts(book, &cell, "Objects by compiler", offsetof(struct overview, compilers), 1);
	put_amounts(book, &cell, "Writes of up to so many bytes",
		    offsetof(struct overview, write_sizes), 1);
}

/* A row of a table that runs over all the profiles. */
struct entry {
	const struct profile *profile;
	size_t index;
};

typedef VECTOR(struct entry) entry_list;

static int slowest_first(const void *left, const void *right)
{
	const struct entry *const a = left;
	const struct entry *const b = right;
	const double first = unit_own_time(&a->profile->files.items[a->index]);
	const double second = unit_own_time(&b->profile->files.items[b->index]);

	return (first < second) - (first > second);
}

static void put_statistics(struct book *book, struct cell *cell, const struct entry *entries,
			   size_t count)
{
	static const char *const labels[STATISTICS] = { "Total", "Mean", "Deviation" };
	static const char *const functions[STATISTICS] = { "SUM", "AVERAGE", "STDEVP" };
	double values[STATISTICS][FILE_COLUMNS] = { { 0 } };

	for (size_t i = 0; i < 2 * count; i++) {
		double row[FILE_COLUMNS];

		tables_file_row(&entries[i % count].profile->files.items[entries[i % count].index],
				row);
		for (size_t k = 0; k < FILE_COLUMNS; k++)
			values[i < count ? 0 : 2][k] +=
				i < count ? row[k] : pow(row[k] - values[0][k] / (double)count, 2);
	}
	for (size_t row = 0; row < STATISTICS; row++, next_row(cell)) {
		put_text(book, cell, labels[row], book->bold);
		for (size_t k = 0; count > 0 && k < FILE_COLUMNS; k++) {
			const char letter = (char)('A' + NAME_COLUMNS + k);
			const double results[STATISTICS] = { values[0][k],
							     values[0][k] / (double)count,
							     sqrt(values[2][k] / (double)count) };
			char formula[64];

			snprintf(formula, sizeof(formula), "=%s(%c%d:%c%zu)", functions[row],
				 letter, STATISTICS + 2, letter, STATISTICS + 1 + count);
			if (file_columns[k].adds_up)
				book_check(book, xlsx.worksheet_write_formula_num(
							 cell->sheet, cell->row,
							 (lxw_col_t)(NAME_COLUMNS + k), formula,
							 book->decimals[file_columns[k].decimals],
							 results[row]));
		}
	}
}

/* As lcov's spreadsheet.py has it: a time that is 15% off the mean is red if it is two deviations
 * above, yellow if one and a half, and green if it is two below. */
static void colour_outliers(struct book *book, lxw_worksheet *sheet, lxw_col_t column, size_t count)
{
	static const double deviations[] = { 2, 1.5, -2 };
	const char letter = (char)('A' + column);

	for (size_t i = 0; i < COUNT_OF(deviations); i++) {
		const char *const sign = deviations[i] < 0 ? "-" : "";
		char formula[128];

		snprintf(formula, sizeof(formula), "=%s(%c%d-%c$2)>MAX(0.15*%c$2,%g*%c$3)", sign,
			 letter, STATISTICS + 2, letter, letter, fabs(deviations[i]), letter);
		book_check(book,
			   xlsx.worksheet_conditional_format_range(
				   sheet, STATISTICS + 1, column, STATISTICS + (lxw_row_t)count,
				   column,
				   &(lxw_conditional_format){ .type = LXW_CONDITIONAL_TYPE_FORMULA,
							      .value_string = formula,
							      .format = book->outliers[i],
							      .stop_if_true = LXW_TRUE }));
	}
}

static void put_path(struct book *book, struct cell *cell, struct span path)
{
	put_span(book, cell, path, path.size > PATH_WIDTH ? book->tail : NULL);
}

static void write_file_sheet(struct book *book, size_t index, const struct entry *entries,
			     size_t count)
{
	struct cell cell =
		book_add_sheet(book, "Files", index, (struct widths){ 16, PATH_WIDTH, 15 });

	put_statistics(book, &cell, entries, count);
	xlsx.worksheet_set_row(cell.sheet, cell.row, 32, NULL);
	put_text(book, &cell, "Run", book->heading);
	put_text(book, &cell, "File", book->heading);
	for (size_t k = 0; k < FILE_COLUMNS; k++) {
		if (file_columns[k].is_time && count > 0)
			colour_outliers(book, cell.sheet, cell.column, count);
		put_text(book, &cell, file_columns[k].title, book->heading);
	}
	book_end_header(book, &cell, count, NAME_COLUMNS);
	for (size_t i = 0; i < count; i++, next_row(&cell)) {
		const struct profile_unit *const unit =
			&entries[i].profile->files.items[entries[i].index];
		double row[FILE_COLUMNS];

		tables_file_row(unit, row);
		put_text(book, &cell, entries[i].profile->name, NULL);
		put_path(book, &cell, span_of(unit->span.name));
		for (size_t k = 0; k < FILE_COLUMNS; k++)
			put_number(book, &cell, row[k], book->decimals[file_columns[k].decimals]);
	}
}

static void write_source_sheet(struct book *book, size_t index, const struct entry *entries,
			       size_t count)
{
	struct cell cell =
		book_add_sheet(book, "Sources", index, (struct widths){ 16, PATH_WIDTH, 14 });

	put_text(book, &cell, "Run", book->heading);
	put_text(book, &cell, "Source", book->heading);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		static const char *const titles[KINDS] = { "Lines", "Functions", "Branches",
							   "Conditions" };

		put_text(book, &cell, titles[kind], book->heading);
		put_text(book, &cell, "Hit", book->heading);
		put_text(book, &cell, "Rate", book->heading);
	}
	book_end_header(book, &cell, count, NAME_COLUMNS);
	for (size_t i = 0; i < count; i++, next_row(&cell)) {
		const struct source_totals *const source =
			&entries[i].profile->sources.items[entries[i].index];

		put_text(book, &cell, entries[i].profile->name, NULL);
		put_path(book, &cell, source->path);
		for (enum kind kind = 0; kind < KINDS; kind++) {
			const struct ratio ratio = totals_of(&source->totals, kind);

			cell.column = (lxw_col_t)(NAME_COLUMNS + 3 * kind);
			if (ratio.found == 0)
				continue;
			put_number(book, &cell, (double)ratio.found, book->decimals[0]);
			put_number(book, &cell, (double)ratio.hit, book->decimals[0]);
			put_number(book, &cell, (double)ratio.hit / (double)ratio.found,
				   book->percent);
		}
	}
}

/* What one sheet cannot hold goes on to the next. */
static void write_long_table(struct book *book, bool of_files)
{
	const size_t room = LXW_ROW_MAX - 1 - (of_files ? STATISTICS : 0);
	entry_list entries = { 0 };

	vector_reserve(&entries, 1);
	for (size_t i = 0; i < book->profiles->count; i++) {
		const struct profile *const profile = &book->profiles->items[i];

		for (size_t k = 0; k < (of_files ? profile->files.count : profile->sources.count);
		     k++)
			*vector_push(&entries) = (struct entry){ profile, k };
	}
	if (of_files)
		vector_sort(&entries, slowest_first);
	for (size_t first = 0; first == 0 || first < entries.count; first += room)
		(of_files ? write_file_sheet
			  : write_source_sheet)(book, first / room, entries.items + first,
						smaller_of(room, entries.count - first));
	vector_free(&entries);
}

struct lane_sums {
	double units;
	struct step_time busy;
	double waiting;
};

static void put_lanes(struct book *book, struct cell *cell, const struct profile *profile)
{
	struct lane_sums *const sums = memory_new(profile->lanes, sizeof(*sums));

	for (size_t i = 0; i < profile->spans.count; i++) {
		const struct profile_span *const span = &profile->spans.items[i];
		struct lane_sums *const sum = &sums[span->lane];

		sum->units += span->step == STEP_UNIT && !span->discarded;
		*(span->step == STEP_WAIT ? &sum->waiting : &sum->busy.wall) += span->time.wall;
		sum->busy.cpu += span->time.cpu;
	}
	for (uint32_t lane = 1; lane < profile->lanes; lane++, next_row(cell)) {
		put_text(book, cell, profile->name, NULL);
		put_number(book, cell, lane, book->decimals[0]);
		put_number(book, cell, sums[lane].units, book->decimals[0]);
		put_number(book, cell, sums[lane].busy.wall / 1e6, book->decimals[3]);
		put_number(book, cell, sums[lane].busy.cpu / 1e6, book->decimals[3]);
		put_number(book, cell, sums[lane].waiting / 1e6, book->decimals[3]);
		put_number(book, cell, sums[lane].busy.wall / profile->overview.facts[FACT_WALL],
			   book->percent);
	}
	memory_free(sums);
}

static void write_workers(struct book *book)
{
	static const char *const titles[] = { "Run",        "Worker",  "Units",
					      "Busy (s)",   "CPU (s)", "Waiting for memory (s)",
					      "Utilisation" };
	struct cell cell = book_add_sheet(book, "Workers", 0, (struct widths){ 24, 12, 26 });
	size_t rows = 0;

	for (size_t i = 0; i < COUNT_OF(titles); i++)
		put_text(book, &cell, titles[i], book->heading);
	for (size_t i = 0; i < book->profiles->count; i++)
		rows += book->profiles->items[i].lanes - 1;
	book_end_header(book, &cell, rows, 1);
	for (size_t i = 0; i < book->profiles->count; i++)
		put_lanes(book, &cell, &book->profiles->items[i]);
}

static void put_points(struct book *book, struct cell *cell, const struct profile *profile)
{
	const point_list *const memory = &profile->memory;
	point_list rate = { 0 };
	size_t next = 0;

	profile_rate(profile, CHART_POINTS, &rate);
	for (size_t i = 0; i < rate.count; i++, next_row(cell)) {
		while (next < memory->count && memory->items[next].time <= rate.items[i].time)
			next++;
		put_text(book, cell, profile->name, NULL);
		put_number(book, cell, rate.items[i].time / 1e6, book->decimals[3]);
		put_number(book, cell, rate.items[i].value / (double)MIB, book->decimals[1]);
		put_number(book, cell, next > 0 ? memory->items[next - 1].value / (double)MIB : 0,
			   book->decimals[1]);
	}
	vector_free(&rate);
}

/* A series takes its name from a cell, since a name given as text could be read as a formula. */
static void add_chart(struct book *book, lxw_worksheet *sheet, lxw_col_t column, const char *title,
		      lxw_row_t top)
{
	lxw_chart *const chart =
		xlsx.workbook_add_chart(book->workbook, LXW_CHART_SCATTER_STRAIGHT);

	if (!chart)
		memory_exhausted();
	for (lxw_row_t overview = 0; overview < book->profiles->count && overview < UINT8_MAX;
	     overview++) {
		lxw_chart_series *const series = xlsx.chart_add_series(chart, NULL, NULL);
		const lxw_row_t first = 1 + overview * CHART_POINTS;

		xlsx.chart_series_set_categories(series, "Over time", first, 1,
						 first + CHART_POINTS - 1, 1);
		xlsx.chart_series_set_values(series, "Over time", first, column,
					     first + CHART_POINTS - 1, column);
		xlsx.chart_series_set_name_range(series, "Over time", first, 0);
		xlsx.chart_series_set_line(
			series,
			&(lxw_chart_line){ .width = 1.5F, .color = overview ? 0 : 0x3572c6 });
	}
	xlsx.chart_title_set_name(chart, title);
	xlsx.chart_axis_set_name(chart->x_axis, "Seconds");
	xlsx.chart_axis_set_num_format(chart->x_axis, "General");
	xlsx.chart_axis_set_num_format(chart->y_axis, "#,##0");
	xlsx.chart_axis_major_gridlines_set_line(chart->y_axis,
						 &(lxw_chart_line){ .color = 0xd9d9d9 });
	xlsx.chart_legend_set_position(chart, LXW_CHART_LEGEND_BOTTOM);
	book_check(book, xlsx.worksheet_insert_chart_opt(
				 sheet, top, 5, chart,
				 &(lxw_chart_options){ .x_scale = 1.7, .y_scale = 1.1 }));
}

static void write_timeline(struct book *book)
{
	static const char *const titles[] = { "Run", "Time (s)", "Input rate (MB/s)",
					      "Memory (MB)" };
	struct cell cell = book_add_sheet(book, "Over time", 0, (struct widths){ 20, 12, 19 });

	for (size_t i = 0; i < COUNT_OF(titles); i++)
		put_text(book, &cell, titles[i], book->heading);
	xlsx.worksheet_freeze_panes(cell.sheet, 1, 0);
	next_row(&cell);
	for (size_t i = 0; i < book->profiles->count; i++)
		put_points(book, &cell, &book->profiles->items[i]);
	add_chart(book, cell.sheet, 2, titles[2], 1);
	add_chart(book, cell.sheet, 3, titles[3], 18);
}

/* The library writes only to a path, so it gets that of a file which has no name. */
bool workbook_write(const profile_list *profiles, const char *temporary_directory,
		    struct buffer *out, struct error *error)
{
	if (!xlsx_load(error))
		return false;

	lxw_workbook_options options = { .constant_memory = LXW_TRUE,
					 .tmpdir = (char *)temporary_directory };
	const int fd = file_open_temporary(temporary_directory);
	struct book book = { .profiles = profiles };
	char path[64];

	if (fd < 0)
		return fail_system(error, "cannot create a temporary file in %s",
				   temporary_directory);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	book.workbook = xlsx.workbook_new_opt(path, &options);
	if (!book.workbook)
		memory_exhausted();
	book_make_formats(&book);
	write_summary(&book);
	write_long_table(&book, true);
	write_workers(&book);
	write_long_table(&book, false);
	write_timeline(&book);
	book_check(&book, xlsx.workbook_close(book.workbook));

	const bool ok = book.failure != LXW_NO_ERROR
				? fail_as(error, ERROR_SYSTEM, "cannot make the workbook in %s: %s",
					  temporary_directory, xlsx.lxw_strerror(book.failure))
				: file_read_some(fd, out, SIZE_MAX) ||
					  fail_system(error, "cannot read a temporary file in %s",
						      temporary_directory);

	buffer_free(&book.text);
	close(fd);
	return ok;
}

#else

bool workbook_write(const profile_list *profiles, const char *temporary_directory,
		    struct buffer *out, struct error *error)
{
	(void)profiles;
	(void)temporary_directory;
	(void)out;
	return fail_as(error, ERROR_USAGE,
		       "a workbook needs libxlsxwriter, and this covfold was built without it");
}

#endif
