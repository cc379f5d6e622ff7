/* Users' text, such as the name of a file, made safe to stand in some format. Each appends to
 * `out`. Where a format must be UTF-8, each byte that is not valid is spelled out, as in \xe9.
 * Control characters include C1, and those that end a line or reverse the direction of text. */
#ifndef COVFOLD_BASE_ESCAPE_H
#define COVFOLD_BASE_ESCAPE_H

#include "base/buffer.h"

/* For a terminal or a CI log. Each control character becomes `?`. A backslash breaks up what a CI
 * service would obey: `##[` and its like, and `::` where it begins the last line of `out`. */
void escape_for_terminal(struct span text, struct buffer *out);

/* The same, but control characters are spelled out. */
void escape_for_message(struct span text, struct buffer *out);

/* For content, or for an attribute in double quotes. It serves HTML too. */
void escape_for_xml(struct span text, struct buffer *out);

/* For source code in an HTML element, where tabs, quotes and `>` can stay. The bytes after `text`
 * may be read up to `readable_end`, which makes short texts faster. */
void escape_for_listing(struct span text, const char *readable_end, struct buffer *out);

/* With its quotes. It can also stand in an HTML script element. */
void escape_for_json(struct span text, struct buffer *out);

/* The path of a URL. */
void escape_for_url(struct span path, struct buffer *out);

/* One field, which no spreadsheet takes for a formula, and no CI log for a `::` command. */
void escape_for_csv(struct span text, struct buffer *out);

/* For a paragraph or the cell of a table. */
void escape_for_markdown(struct span text, struct buffer *out);

/* Valid UTF-8 with no control characters, and otherwise as it is. */
void escape_for_unicode(struct span text, struct buffer *out);

/* The same, for a cell of an Excel workbook. */
void escape_for_workbook(struct span text, struct buffer *out);

#endif
