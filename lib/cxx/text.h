/* The text of a source file, by line. A line ends at LF, CRLF or CR, as it does for the compiler.
 * Nothing is worked out until it is asked for. */
#ifndef COVFOLD_CXX_TEXT_H
#define COVFOLD_CXX_TEXT_H

#include <stdint.h>

#include "base/arena.h"

/* Set the first two and zero the rest. */
struct source_text {
	struct span bytes; /* less than 2 GiB */
	struct arena *arena;
	uint32_t *starts; /* of each line, and then the end */
	uint32_t line_count;
	const char *code;
};

uint32_t text_line_count(struct source_text *text);

/* Without its line ending; empty if there is no such line. Lines count from 1. */
struct span text_line(struct source_text *text, uint32_t number);

/* The same line as C or C++ code, trimmed. Comments are blanked, and literals hold only `_`. */
struct span text_code(struct source_text *text, uint32_t number);

static inline bool is_identifier(struct span token)
{
	return token.size > 0 && is_word_character(token.data[0]) && !is_digit(token.data[0]);
}

/* Whether `token` is an identifier in capitals. */
bool is_in_capitals(struct span token);

/* Takes the next token off some code: a word, a number, an operator of one or two characters, or
 * a literal. It is empty at the end. */
struct span code_token(struct span *code);

/* Whether `token` is one of `words`, which have a space between them. */
bool token_among(struct span token, const char *words);

#endif
