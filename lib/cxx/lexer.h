/* Cuts C or C++ text into tokens, as the preprocessor would before it expands anything.
 *
 *     struct lexer lexer = lexer_start(text);
 *
 *     for (struct token token; lexer_next(&lexer, &token);)
 *             ...
 *
 * It accepts any bytes, allocates nothing, and takes linear time. Only white space and line splices
 * lie between tokens. Lines end at LF, CRLF or CR. A literal that is not closed ends with its line;
 * a comment or raw string that is not closed ends with the text. */
#ifndef COVFOLD_CXX_LEXER_H
#define COVFOLD_CXX_LEXER_H

#include <stdint.h>

#include "base/span.h"

enum token_kind {
	TOKEN_WORD, /* an identifier or a keyword */
	TOKEN_NUMBER,
	TOKEN_STRING,    /* with its prefix and quotes; also the <name> of an #include */
	TOKEN_CHARACTER, /* likewise */
	TOKEN_PUNCTUATOR,
	TOKEN_COMMENT,
	TOKEN_DIRECTIVE, /* the `#` that begins one, and its name */
};

struct token {
	struct span text; /* within the lexer's text; any splices are still in it */
	uint32_t line;    /* from 1 */
	uint32_t last_line;
	enum token_kind kind;
	bool in_directive; /* also set for the TOKEN_DIRECTIVE itself */
};

/* Copy it to look ahead. */
struct lexer {
	const char *at;
	const char *end;
	uint32_t line;
	bool line_has_code;
	bool in_directive;
	bool expects_header;
};

/* Skips a byte order mark. */
struct lexer lexer_start(struct span text);

/* Returns false at the end of the text. */
bool lexer_next(struct lexer *lexer, struct token *token);

/* The same, for highlighting: it may pass over punctuators, and over words that are no keywords. */
bool lexer_next_notable(struct lexer *lexer, struct token *token);

/* The name in a TOKEN_DIRECTIVE, such as "ifdef". It may be empty. */
struct span directive_name(const struct token *token);

enum keyword_class {
	KEYWORD_NONE,
	KEYWORD_TYPE,    /* int, unsigned, auto */
	KEYWORD_CONTROL, /* if, return, throw */
	KEYWORD_OTHER,
};

/* Knows the keywords of both languages. */
enum keyword_class keyword_class_of(struct span word);

#endif
