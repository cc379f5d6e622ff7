#include "profile/book.h"

#include <stdio.h>

#include "base/escape.h"

#ifdef HAVE_XLSXWRITER

/* A cell takes 32,767 characters, and escapes may make a text four times as long. */
enum { LONGEST_TEXT = 8000 };

void book_check(struct book *book, lxw_error result)
{
	if (book->failure == LXW_NO_ERROR)
		book->failure = result;
}

void put_span(struct book *book, struct cell *cell, struct span text, lxw_format *format)
{
	book->text.size = 0;
	escape_for_workbook(span_first(text, LONGEST_TEXT), &book->text);
	book_check(book, xlsx.worksheet_write_string(cell->sheet, cell->row, cell->column++,
						     buffer_string(&book->text), format));
}

void put_text(struct book *book, struct cell *cell, const char *text, lxw_format *format)
{
	put_span(book, cell, span_of(text), format);
}

void put_number(struct book *book, struct cell *cell, double number, lxw_format *format)
{
	book_check(book, xlsx.worksheet_write_number(cell->sheet, cell->row, cell->column++, number,
						     format));
}

void next_row(struct cell *cell)
{
	*cell = (struct cell){ cell->sheet, cell->row + 1, 0 };
}

static lxw_format *new_format(const struct book *book)
{
	lxw_format *const format = xlsx.workbook_add_format(book->workbook);

	if (!format)
		memory_exhausted();
	return format;
}

void book_make_formats(struct book *book)
{
	static const char *const numbers[] = { "#,##0", "#,##0.0", "#,##0.00", "#,##0.000" };
	static const lxw_color_t colours[] = { 0xffc7ce, 0xffeb9c, 0xc6efce };

	xlsx.format_set_bold(book->bold = new_format(book));
	xlsx.format_set_bold(book->heading = new_format(book));
	xlsx.format_set_bg_color(book->heading, 0x24466f);
	xlsx.format_set_font_color(book->heading, LXW_COLOR_WHITE);
	xlsx.format_set_text_wrap(book->heading);
	xlsx.format_set_align(book->heading, LXW_ALIGN_VERTICAL_TOP);
	xlsx.format_set_text_wrap(book->wrapped = new_format(book));
	xlsx.format_set_align(book->wrapped, LXW_ALIGN_VERTICAL_TOP);
	xlsx.format_set_align(book->tail = new_format(book), LXW_ALIGN_RIGHT);
	xlsx.format_set_num_format(book->percent = new_format(book), "0.0%");
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		xlsx.format_set_num_format(book->decimals[i] = new_format(book), numbers[i]);
	for (size_t i = 0; i < COUNT_OF(colours); i++)
		xlsx.format_set_bg_color(book->outliers[i] = new_format(book), colours[i]);
}

struct cell book_add_sheet(struct book *book, const char *name, size_t index, struct widths widths)
{
	char title[32];

	snprintf(title, sizeof(title), index > 0 ? "%s %zu" : "%s", name, index + 1);

	lxw_worksheet *const sheet = xlsx.workbook_add_worksheet(book->workbook, title);

	if (!sheet)
		memory_exhausted();
	xlsx.worksheet_set_column(sheet, 0, 0, widths.first, NULL);
	xlsx.worksheet_set_column(sheet, 1, 1, widths.second, NULL);
	xlsx.worksheet_set_column(sheet, 2, (lxw_col_t)larger_of(book->profiles->count, 20),
				  widths.rest, NULL);
	xlsx.worksheet_set_landscape(sheet);
	xlsx.worksheet_fit_to_pages(sheet, 1, 0);
	return (struct cell){ sheet, 0, 0 };
}

void book_end_header(struct book *book, struct cell *cell, size_t rows, lxw_col_t frozen)
{
	xlsx.worksheet_freeze_panes(cell->sheet, cell->row + 1, frozen);
	book_check(book, xlsx.worksheet_autofilter(cell->sheet, cell->row, 0,
						   cell->row + (lxw_row_t)rows, cell->column - 1));
	next_row(cell);
}

#endif
