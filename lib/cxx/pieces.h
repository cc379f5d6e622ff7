/* A text cut into pieces that two revisions can be compared by: its functions, and the declarations
 * and directives between them. Comments are in none. */
#ifndef COVFOLD_CXX_PIECES_H
#define COVFOLD_CXX_PIECES_H

#include "base/table.h"
#include "base/vector.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"
#include "cxx/text.h"

enum piece_kind { PIECE_FUNCTION, PIECE_DECLARATION, PIECE_DEFINE, PIECE_DIRECTIVE };

struct piece {
	enum piece_kind kind;
	const struct outline_function *function;
	const struct token *tokens; /* those of a function include the directives in it */
	uint32_t count;
	uint32_t head_count;
	bool is_member; /* a declaration in a class */
	uint64_t hash;
	uint64_t head_hash; /* with the function's scopes */
};

struct pieces {
	struct piece *items;
	size_t count;
};

/* With `heeds_lines`, the hashes tell where lines break. The result lives in the text's arena. */
struct pieces pieces_cut(struct source_text *text, bool heeds_lines);

/* Whether the compiler may run the function, or take a type from its body. */
bool piece_is_constant(const struct piece *function);

/* Whether a declaration or a directive surely neither gives data to other translation units, nor
 * runs at the start of the program. */
bool piece_is_private(const struct piece *piece, bool is_plain_c);

/* Whether any of the first `count` tokens is one of the symbols. */
bool piece_has(const struct piece *piece, uint32_t count, uint64_t symbols);

#endif
