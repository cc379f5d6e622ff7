/* For the outline: what the tokens before an opening brace or a semicolon declare, outside any
 * function. */
#ifndef COVFOLD_CXX_HEAD_H
#define COVFOLD_CXX_HEAD_H

#include "cxx/lexer.h"

enum head_kind { HEAD_OTHER, HEAD_NAMESPACE, HEAD_CLASS, HEAD_FUNCTION };

struct head {
	enum head_kind kind;
	const struct token *name; /* NULL if there is none; of a namespace, its last word */
	uint32_t traits;          /* enum function_trait, as far as these tokens show */
	size_t size;              /* how many tokens come before any member initializers */
};

struct head head_read(const struct token *tokens, size_t count);

/* Whether an attribute of this name keeps a function from being counted. */
bool prevents_profiling(struct span name);

#endif
