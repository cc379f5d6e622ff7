/* Totals as JSON, CSV and Markdown, a row at a time. docs/reports.md has the layouts. */
#ifndef COVFOLD_REPORT_TABLES_H
#define COVFOLD_REPORT_TABLES_H

#include "report/summary.h"

/* As `"lines": {"hit": 1, "found": 2}` and so on, for every kind. */
void json_totals(const struct totals *totals, struct buffer *out);

/* An object with `name` under `key`, and the totals. */
void json_row(const char *key, struct span name, const struct totals *totals, struct buffer *out);

void csv_head(struct buffer *out);
void csv_row(struct span path, const struct totals *totals, struct buffer *out);

void markdown_head(const char *title, const struct summary_rows *columns, struct buffer *out);
void markdown_row(struct span name, const struct totals *totals, const struct summary_rows *columns,
		  struct buffer *out);

#endif
