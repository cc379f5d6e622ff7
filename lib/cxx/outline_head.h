/* For the outline: what the tokens before an opening brace or a semicolon declare, outside any
 * function. */
#ifndef COVFOLD_CXX_OUTLINE_HEAD_H
#define COVFOLD_CXX_OUTLINE_HEAD_H

#include "cxx/lexer.h"

enum head_kind { HEAD_OTHER, HEAD_NAMESPACE, HEAD_CLASS, HEAD_FUNCTION };

struct head {
	enum head_kind kind;
	const struct token *name; /* NULL if there is none */
	uint32_t traits;          /* enum function_trait, as far as these tokens show */
	size_t size;              /* how many tokens come before any member initializers */
};

struct head head_read(const struct token *tokens, size_t count);

/* Whether a name has no lower-case letter, as is the custom for macros. */
bool looks_like_macro(struct span name);

/* Whether an attribute of this name keeps a function from being counted. */
bool prevents_profiling(struct span name);

#define token_is(token, literal) span_equal((token)->text, SPAN(literal))

/* `words` has a space before and after each word. */
bool token_is_one_of(const struct token *token, const char *words);

#endif
