/* The statements of one function's body, as a tree over its tokens.
 *
 * The outline finds the functions of a whole text quickly. This is for the few whose flow of
 * control matters. As there, no macro is expanded: `NAME(...)` before a statement is taken to lead
 * it, and may be a loop, a test or a label. */
#ifndef COVFOLD_CXX_BODY_H
#define COVFOLD_CXX_BODY_H

#include "base/arena.h"
#include "cxx/lexer.h"

enum node_kind {
	NODE_BLOCK,  /* braces; also `try` and `do`, whose first child always runs */
	NODE_INNER,  /* a block within a statement, such as a lambda's, which need not run with that
		      */
	NODE_SIMPLE, /* also member initializers */
	NODE_JUMP,
	NODE_LABEL,
	NODE_CASE, /* or default */
	NODE_IF,   /* its children are its inner blocks, its body, and what follows `else` */
	NODE_LOOP,
	NODE_DO_TEST,
	NODE_SWITCH,
	NODE_LED, /* by `catch`, or by a macro */
};

/* Nodes are numbered in the order of the text, and the root is 0. */
struct node {
	enum node_kind kind;
	uint32_t parent;
	uint32_t previous; /* its sibling, or 0 */
	uint32_t end_node; /* the first that is not below it */
	uint32_t first;    /* token */
	uint32_t head_end; /* after its own tokens, and before those of its body */
	uint32_t end;      /* after all its tokens */
};

struct body {
	const struct token *tokens; /* without comments and directives; an empty one follows */
	const uint32_t
		*partners; /* by token: the other bracket of a pair, or else the token itself */
	const uint32_t *owners; /* by token: the innermost node */
	const struct node *nodes;
	uint32_t token_count;
	uint32_t node_count;
};

/* `text` is a function from its member initializers or its brace on, or any statements, and begins
 * on `line`. It leaves out the lines that `skips`, which may be NULL. Returns false if the brackets
 * do not pair up, or nest too deep. */
bool body_read(struct body *body, struct span text, uint32_t line,
	       bool (*skips)(const void *context, uint32_t line), const void *context,
	       struct arena *arena);

/* The first statement below an `if`, a loop or a `switch`, or 0 if it has none. */
uint32_t body_of_node(const struct body *body, uint32_t node);

/* The statement after the `else` of an `if`, or 0. */
uint32_t body_of_else(const struct body *body, uint32_t node);

static inline uint32_t node_first_line(const struct body *body, uint32_t node)
{
	return body->tokens[body->nodes[node].first].line;
}

/* These two take a node that has tokens. */
static inline uint32_t node_head_line(const struct body *body, uint32_t node)
{
	return body->tokens[larger_of(body->nodes[node].head_end, body->nodes[node].first + 1) - 1]
		.last_line;
}

static inline uint32_t node_last_line(const struct body *body, uint32_t node)
{
	return body->tokens[body->nodes[node].end - 1].last_line;
}

/* Whether the token is a name that a list of arguments follows. */
static inline bool body_has_call_at(const struct body *body, uint32_t token)
{
	return token_in(&body->tokens[token], IS(NAME)) &&
	       token_in(&body->tokens[token + 1], IS(OPEN_PAREN));
}

#endif
