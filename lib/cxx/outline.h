/* The outline of a C or C++ source: its functions, its statements and its #if sections.
 *
 * No macro is expanded and no header is read, so this is a careful guess, and says where it has
 * none: STATEMENT_UNKNOWN, SIGN_UNKNOWN, FUNCTION_UNCLEAR, and a function with no end. It follows
 * every branch of an #if, except for `#if 0`, and for the later branches when the first opens or
 * closes a brace of a function. It takes linear time on any text.
 *
 * Lines count from 1, and offsets are in bytes from the start of the text. */
#ifndef COVFOLD_CXX_OUTLINE_H
#define COVFOLD_CXX_OUTLINE_H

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

/* A namespace or a class. */
struct outline_scope {
	struct span name;                   /* empty if it has none */
	const struct outline_scope *parent; /* NULL at the top */
};

/* Lambdas, and the methods of a local class, are part of the function around them. */
struct outline_function {
	struct span name; /* unqualified, with a destructor's `~`; that of the macro for TEST(a, b);
			     may be empty */
	const struct outline_scope *scope; /* the innermost that qualifies the name; may be NULL */
	uint32_t first_line;               /* of its head */
	uint32_t name_line;
	uint32_t body_line; /* of the opening brace */
	uint32_t last_line;
	uint32_t start;  /* of its head */
	uint32_t body;   /* of its member initializers, or else of the opening brace */
	uint32_t end;    /* after the closing brace; 0 if the text has none */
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
	uint32_t start;
	uint32_t end;
	enum statement_kind kind;
	bool is_in_class;
};

/* One branch of an #if. */
struct outline_section {
	uint32_t first_line; /* of the #if, #elif or #else */
	uint32_t last_line;  /* of the directive that ends it */
	uint32_t parent;
	uint32_t first_sibling; /* the branch of the #if itself */
	bool is_zero;           /* #if 0 */
	bool is_skipped;        /* the outline does not follow it */
};

/* What the code on a line shows of having branches. A compiler may put a condition's branches on
 * any line of its statement, or of a body without braces, so all those lines share their signs. */
enum line_sign {
	SIGN_CONDITION = 1, /* a keyword or operator that branches, or what is surely a macro */
	SIGN_CALL = 2,      /* a call by a plain name, which could be a macro too */
	SIGN_HIDDEN = 4,    /* something for which the compiler makes branches of its own */
	SIGN_CATCH = 8,     /* only on the line of the keyword */
	SIGN_UNKNOWN = 16,  /* a directive, or a branch of an #if that was not followed */
};

/* The numbers index the arrays of the outline, and 0 means none. */
struct outline_line {
	uint32_t function;
	uint32_t statement; /* the first with a token here, or else the first that is active */
	uint32_t section;   /* the innermost */
	uint8_t signs;      /* enum line_sign */
	bool has_word;      /* or a literal, outside comments */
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
