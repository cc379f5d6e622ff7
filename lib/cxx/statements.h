/* What the statement on each line of C++ shows of having a condition.
 *
 * A compiler may put a condition's branches on any line of its statement, so each line gets the
 * signs of every statement that has a token on it. */
#ifndef COVFOLD_CXX_STATEMENTS_H
#define COVFOLD_CXX_STATEMENTS_H

#include "cxx/text.h"

enum statement_sign {
	SIGN_CONDITION = 1, /* a keyword or operator that branches, or what is surely a macro */
	SIGN_CALL = 2,      /* a call by a plain name, which could be a macro too */
	SIGN_HIDDEN = 4,    /* something for which the compiler makes branches of its own */
	SIGN_CATCH = 8,     /* only on the line of the keyword */
};

/* By line, from 1 to text_line_count(). It lives in the text's arena. */
const uint8_t *statement_signs(struct source_text *text);

#endif
