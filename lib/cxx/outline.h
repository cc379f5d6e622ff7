/* The outline of a C or C++ source: its functions, its statements and its #if sections.
 *
 * No macro is expanded and no header is read, so this is a careful guess. It follows every branch
 * of an #if, except for `#if 0`, and for the later branches when the first leaves a brace open.
 * It takes linear time on any text. */
#ifndef COVFOLD_CXX_OUTLINE_H
#define COVFOLD_CXX_OUTLINE_H

#include <stdint.h>

#include "base/arena.h"

/* The reasons for which a compiler may leave a function out of an object, or not count it. */
enum function_trait {
	FUNCTION_INTERNAL = 1, /* static, or in an unnamed namespace */
	FUNCTION_INLINE = 2,   /* also constexpr, or defined in its class */
	FUNCTION_TEMPLATE = 4,
	FUNCTION_CONDITIONAL = 8, /* under an #if */
	FUNCTION_UNPROFILED = 16, /* by an attribute or a pragma */
	FUNCTION_UNCLEAR = 32,    /* a macro in its head could stand for any of those */
};

/* Lambdas, and the methods of a local class, are part of the function around them. */
struct outline_function {
	struct span name;    /* unqualified; that of the macro for TEST(a, b); may be empty */
	uint32_t first_line; /* of its head */
	uint32_t name_line;
	uint32_t body_line; /* of the opening brace */
	uint32_t last_line;
	uint32_t traits; /* enum function_trait */
};

enum statement_kind {
	STATEMENT_HEAD,        /* of a function, up to its body or its member initializers */
	STATEMENT_DECLARATION, /* outside functions */
	STATEMENT_PASSIVE,     /* may need no instructions: `int i;`, `break;`, a label */
	STATEMENT_ACTIVE,      /* does something */
	STATEMENT_UNKNOWN,     /* text that could not be parsed */
};

/* `if (...)` and its like are statements without their bodies. The statements in a lambda
 * interrupt the one that holds it. Braces of blocks, `else`, `do` and `try` belong to none. */
struct outline_statement {
	uint32_t first_line;
	uint32_t last_line;
	enum statement_kind kind;
};

/* One branch of an #if. */
struct outline_section {
	uint32_t first_line; /* of the #if, #elif or #else */
	uint32_t last_line;  /* of the directive that ends it */
	uint32_t parent;
};

/* The numbers index the arrays of the outline, and 0 means none. */
struct outline_line {
	uint32_t function;
	uint32_t statement; /* the first with a token here, or else the first that is active */
	uint32_t section;   /* the innermost */
	bool has_code;      /* a token that is neither in a comment nor in a directive */
	bool has_directive;
};

/* Every array is indexed from 1 to its count, in the order of the text; item 0 is zeroed. */
struct outline {
	const struct outline_line *lines;
	const struct outline_function *functions;
	const struct outline_statement *statements;
	const struct outline_section *sections;
	uint32_t line_count;
	uint32_t function_count;
	uint32_t statement_count;
	uint32_t section_count;
};

/* `text` is less than 2 GiB. The result lives in `arena`, and borrows names from `text`. */
struct outline outline_read(struct span text, struct arena *arena);

#endif
