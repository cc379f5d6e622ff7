/* Writing cells with libxlsxwriter, for workbook.c. */
#ifndef COVFOLD_PROFILE_BOOK_H
#define COVFOLD_PROFILE_BOOK_H

#ifdef HAVE_XLSXWRITER

#include "profile/profile.h"
#include "profile/xlsx.h"

/* Rows must be written in order, as the library holds only one. Its first failure is kept. */
struct book {
	lxw_workbook *workbook;
	const profile_list *profiles;
	lxw_error failure;
	struct buffer text;
	lxw_format *heading;
	lxw_format *bold;
	lxw_format *wrapped;
	lxw_format *tail; /* shows the end of a text that is too long */
	lxw_format *decimals[4];
	lxw_format *percent;
	lxw_format *outliers[3];
};

struct cell {
	lxw_worksheet *sheet;
	lxw_row_t row;
	lxw_col_t column;
};

void book_check(struct book *book, lxw_error result);

/* These move on to the next cell. A string is never taken for a formula. */
void put_span(struct book *book, struct cell *cell, struct span text, lxw_format *format);
void put_text(struct book *book, struct cell *cell, const char *text, lxw_format *format);
void put_number(struct book *book, struct cell *cell, double number, lxw_format *format);
void next_row(struct cell *cell);

void book_make_formats(struct book *book);

/* Of columns, in characters. */
struct widths {
	double first;
	double second;
	double rest;
};

/* A sheet after the first of a name gets its number. */
struct cell book_add_sheet(struct book *book, const char *name, size_t index, struct widths widths);

/* Makes the row of titles that has just been written the head of a table of `rows`. */
void book_end_header(struct book *book, struct cell *cell, size_t rows, lxw_col_t frozen);

#endif

#endif
