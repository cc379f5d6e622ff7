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

/* What a token means to the grammar. Tokens that no rule tells apart share one. */
enum symbol {
	SYMBOL_OTHER, /* a literal, a comment, a directive, or a punctuator that is not below */
	SYMBOL_OPEN_PAREN,
	SYMBOL_CLOSE_PAREN,
	SYMBOL_OPEN_SQUARE,
	SYMBOL_CLOSE_SQUARE,
	SYMBOL_OPEN_BRACE,
	SYMBOL_CLOSE_BRACE,
	SYMBOL_SEMICOLON,
	SYMBOL_COMMA,
	SYMBOL_COLON,
	SYMBOL_SCOPE, /* :: */
	SYMBOL_DOT,
	SYMBOL_ARROW,
	SYMBOL_LESS,
	SYMBOL_GREATER,
	SYMBOL_TWO_GREATER,
	SYMBOL_TILDE,
	SYMBOL_EQUALS,  /* = */
	SYMBOL_ASSIGN,  /* += and its like */
	SYMBOL_CHANGE,  /* ++ -- << */
	SYMBOL_LOGICAL, /* && || and or */
	SYMBOL_QUESTION,

	SYMBOL_NAME,    /* a word that is no keyword */
	SYMBOL_KEYWORD, /* one that is not below */
	SYMBOL_TYPE,    /* int, unsigned */
	SYMBOL_AUTO,
	SYMBOL_TYPEOF, /* also decltype */
	SYMBOL_CONST,
	SYMBOL_STATIC,
	SYMBOL_THREAD_LOCAL,
	SYMBOL_INLINE,
	SYMBOL_CONSTEXPR, /* also consteval */
	SYMBOL_ATTRIBUTE, /* __attribute__, __declspec, alignas */
	SYMBOL_SPECIFIER, /* noexcept, requires, explicit */
	SYMBOL_DECLARES,  /* typedef, using, extern, static_assert */
	SYMBOL_TEMPLATE,
	SYMBOL_NAMESPACE,
	SYMBOL_CLASS,
	SYMBOL_STRUCT, /* also union */
	SYMBOL_ENUM,
	SYMBOL_ACCESS, /* public, protected, private */
	SYMBOL_OPERATOR,
	SYMBOL_IF,
	SYMBOL_ELSE,
	SYMBOL_LOOP, /* for, while */
	SYMBOL_DO,
	SYMBOL_SWITCH,
	SYMBOL_CASE,
	SYMBOL_DEFAULT,
	SYMBOL_BREAK, /* also continue */
	SYMBOL_GOTO,
	SYMBOL_TRY,
	SYMBOL_CATCH,
	SYMBOL_THROW,
	SYMBOL_RETURN,
	SYMBOL_CO_RETURN,
	SYMBOL_CO_AWAIT,
	SYMBOL_CO_YIELD,
	SYMBOL_ALLOCATION, /* new, delete */
	SYMBOL_RTTI,       /* dynamic_cast, typeid */
};

/* A set of symbols is an OR of these, as in IS(IF) | IS(LOOP). */
#define IS(name) (UINT64_C(1) << SYMBOL_##name)

struct token {
	struct span text; /* within the lexer's text; any splices are still in it */
	uint32_t line;    /* from 1 */
	uint32_t last_line;
	uint8_t kind;      /* an enum token_kind */
	uint8_t symbol;    /* an enum symbol */
	bool in_directive; /* also set for the TOKEN_DIRECTIVE itself */
};

static inline bool token_in(const struct token *token, uint64_t symbols)
{
	return symbols >> token->symbol & 1;
}

/* Of either language. The compilers' own words, such as __attribute__, are not keywords. */
static inline bool token_is_keyword(const struct token *token)
{
	return token->kind == TOKEN_WORD && token->symbol != SYMBOL_NAME &&
	       !(token->symbol == SYMBOL_ATTRIBUTE && span_starts_with(token->text, SPAN("__")));
}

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

/* Takes the next token off a piece of one line, in which `#` begins no directive. The token is
 * empty at the end. */
struct span take_token(struct span *code);

static inline bool is_identifier(struct span token)
{
	return token.size > 0 && is_word_character(token.data[0]) && !is_digit(token.data[0]);
}

/* Whether a word has no lower-case letter, as is the custom for macros. */
bool looks_like_macro(struct span word);

#endif
