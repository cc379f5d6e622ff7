/* Users' text, such as the name of a file, made safe to stand in some format. Each appends to
 * `out`. Where a format must be UTF-8, each byte that is not valid is spelled out, as in \xe9. */
#ifndef COVFOLD_BASE_ESCAPE_H
#define COVFOLD_BASE_ESCAPE_H

#include "base/buffer.h"

/* Control characters become `?`. */
void escape_for_terminal(struct span text, struct buffer *out);

/* For content, or for an attribute in double quotes. It serves HTML too. */
void escape_for_xml(struct span text, struct buffer *out);

/* With its quotes. It can also stand in an HTML script element. */
void escape_for_json(struct span text, struct buffer *out);

/* One field, which no spreadsheet takes for a formula. */
void escape_for_csv(struct span text, struct buffer *out);

/* For a paragraph or the cell of a table. */
void escape_for_markdown(struct span text, struct buffer *out);

/* Valid UTF-8 with no control characters, and otherwise as it is. */
void escape_for_unicode(struct span text, struct buffer *out);

#endif
