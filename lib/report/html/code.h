/* The text of a source as HTML, one line after another, highlighted if it is C or C++. */
#ifndef COVFOLD_REPORT_HTML_CODE_H
#define COVFOLD_REPORT_HTML_CODE_H

#include "base/buffer.h"
#include "base/lines.h"
#include "cxx/lexer.h"

struct code {
	struct lines lines;
	struct lexer lexer;
	struct span marked; /* the next token that is highlighted; it may have begun already */
	char tag;           /* its element, or 0 if there are no more */
};

struct code code_start(struct span text, bool is_c);

/* Appends the next line, without its ending. Every element is closed at the end of a line. */
void code_add_line(struct code *code, struct buffer *out);

#endif
