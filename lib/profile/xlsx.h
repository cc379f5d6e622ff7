/* The functions of libxlsxwriter, which is loaded only when a workbook is written.
 *
 * Linking it would make every start of the program load it and libcrypto. */
#ifndef COVFOLD_PROFILE_XLSX_H
#define COVFOLD_PROFILE_XLSX_H

#ifdef HAVE_XLSXWRITER

#include <xlsxwriter.h>

#include "base/error.h"

#define XLSX_FUNCTIONS(X)                      \
	X(chart_add_series)                    \
	X(chart_axis_major_gridlines_set_line) \
	X(chart_axis_set_name)                 \
	X(chart_axis_set_num_format)           \
	X(chart_legend_set_position)           \
	X(chart_series_set_categories)         \
	X(chart_series_set_line)               \
	X(chart_series_set_name_range)         \
	X(chart_series_set_values)             \
	X(chart_title_set_name)                \
	X(format_set_align)                    \
	X(format_set_bg_color)                 \
	X(format_set_bold)                     \
	X(format_set_font_color)               \
	X(format_set_num_format)               \
	X(format_set_text_wrap)                \
	X(lxw_strerror)                        \
	X(workbook_add_chart)                  \
	X(workbook_add_format)                 \
	X(workbook_add_worksheet)              \
	X(workbook_close)                      \
	X(workbook_new_opt)                    \
	X(worksheet_autofilter)                \
	X(worksheet_conditional_format_range)  \
	X(worksheet_fit_to_pages)              \
	X(worksheet_freeze_panes)              \
	X(worksheet_insert_chart_opt)          \
	X(worksheet_set_column)                \
	X(worksheet_set_landscape)             \
	X(worksheet_set_row)                   \
	X(worksheet_write_formula_num)         \
	X(worksheet_write_number)              \
	X(worksheet_write_string)

#define XLSX_POINTER(name) __typeof__(name) *(name);

/* Valid once xlsx_load() has succeeded. */
extern struct xlsx_functions {
	XLSX_FUNCTIONS(XLSX_POINTER)
} xlsx;

bool xlsx_load(struct error *error);

#endif

#endif
