#include "cxx/statements.h"

#include "base/hash.h"
#include "base/table.h"
#include "base/vector.h"
#include "cxx/lexer.h"

/* All that matters of a token. Each is classified once, as large headers have many. */
enum symbol {
	SYMBOL_NONE, /* before the first token */
	SYMBOL_OTHER,
	SYMBOL_OPEN,
	SYMBOL_CLOSE,
	SYMBOL_OPEN_BRACE,
	SYMBOL_CLOSE_BRACE,
	SYMBOL_SEMICOLON,
	SYMBOL_COLON,
	SYMBOL_MEMBER, /* . -> :: */
	SYMBOL_GREATER,
	SYMBOL_BRANCHING, /* ? && || */

	/* Words */
	SYMBOL_NAME,
	SYMBOL_CONDITION,
	SYMBOL_HIDDEN,
	SYMBOL_CATCH,
	SYMBOL_ELSE,
	SYMBOL_DO,
	SYMBOL_TRY,
	SYMBOL_RETURN, /* or throw */
};

#define ONE_OF(symbol, bits) (((bits) >> (symbol)&1) != 0)
#define BIT(name) (UINT32_C(1) << SYMBOL_##name)

/* What a statement or a block can follow. */
#define BOUNDARIES \
	(BIT(SEMICOLON) | BIT(OPEN_BRACE) | BIT(CLOSE_BRACE) | BIT(CLOSE) | BIT(COLON) | BIT(ELSE))

/* clang-format off */
#define KEYWORD(text, symbol) { text, sizeof(text) - 1, SYMBOL_##symbol }
static const struct {
	const char *text;
	size_t size;
	enum symbol symbol;
} keywords[] = {
	KEYWORD("if", CONDITION),        KEYWORD("switch", CONDITION),    KEYWORD("while", CONDITION),
	KEYWORD("for", CONDITION),       KEYWORD("goto", CONDITION),      KEYWORD("and", CONDITION),
	KEYWORD("or", CONDITION),        KEYWORD("static", HIDDEN),       KEYWORD("thread_local", HIDDEN),
	KEYWORD("new", HIDDEN),          KEYWORD("delete", HIDDEN),       KEYWORD("dynamic_cast", HIDDEN),
	KEYWORD("typeid", HIDDEN),       KEYWORD("co_await", HIDDEN),     KEYWORD("co_yield", HIDDEN),
	KEYWORD("co_return", HIDDEN),    KEYWORD("catch", CATCH),         KEYWORD("else", ELSE),
	KEYWORD("do", DO),               KEYWORD("try", TRY),             KEYWORD("return", RETURN),
	KEYWORD("throw", RETURN),
};
/* clang-format on */

/* One that is still open. Braces within it, of a lambda or an initialiser, hold others. */
struct statement {
	size_t first_line; /* an index into the reader's lines */
	uint32_t parentheses;
	uint8_t signs;
};

struct reader {
	uint8_t *signs;
	struct arena *arena;
	struct table macros; /* spans: the names that this file defines */
	VECTOR(struct statement) open;
	VECTOR(uint32_t) lines; /* of the open statements, in turn */
	struct span previous_text;
	enum symbol previous;
	enum symbol before_previous;
};

static struct statement *current(const struct reader *reader)
{
	return &reader->open.items[reader->open.count - 1];
}

static void begin_statement(struct reader *reader)
{
	*vector_push(&reader->open) = (struct statement){ .first_line = reader->lines.count };
}

static void end_statement(struct reader *reader)
{
	const struct statement *const statement = current(reader);

	while (reader->lines.count > statement->first_line)
		reader->signs[reader->lines.items[--reader->lines.count]] |= statement->signs;
	reader->open.count--;
}

static enum symbol symbol_of_word(const struct reader *reader, struct span word)
{
	if (reader->macros.count > 0 &&
	    table_find(&reader->macros, hash_bytes(word), table_match_span, &word))
		return SYMBOL_CONDITION;
	if (word.data[0] < 'a')
		return SYMBOL_NAME;
	for (size_t i = 0; i < COUNT_OF(keywords); i++)
		if (keywords[i].size == word.size && keywords[i].text[0] == word.data[0] &&
		    memcmp(keywords[i].text, word.data, word.size) == 0)
			return keywords[i].symbol;
	return SYMBOL_NAME;
}

static enum symbol symbol_of_punctuator(struct span text)
{
	const char last = text.data[text.size - 1];

	switch (text.data[0]) {
	case '(':
		return SYMBOL_OPEN;
	case ')':
		return SYMBOL_CLOSE;
	case '{':
		return SYMBOL_OPEN_BRACE;
	case '}':
		return SYMBOL_CLOSE_BRACE;
	case ';':
		return SYMBOL_SEMICOLON;
	case '?':
		return SYMBOL_BRANCHING;
	case '.':
		return SYMBOL_MEMBER;
	case ':':
		return text.size == 1 ? SYMBOL_COLON : SYMBOL_MEMBER;
	case '-':
		return last == '>' ? SYMBOL_MEMBER : SYMBOL_OTHER;
	case '>':
		return last == '>' ? SYMBOL_GREATER : SYMBOL_OTHER;
	case '&':
	case '|':
		return text.size == 2 && last == text.data[0] ? SYMBOL_BRANCHING : SYMBOL_OTHER;
	default:
		return SYMBOL_OTHER;
	}
}

/* For the name before a `(`. After a type it is declared, and after `.` or `::` it is no macro. */
static uint8_t signs_of_call(const struct reader *reader)
{
	const struct span name = reader->previous_text;
	const enum symbol lead = reader->before_previous;

	if (reader->previous < SYMBOL_NAME || lead == SYMBOL_MEMBER)
		return 0;
	if (is_in_capitals(name) || span_find(name, SPAN("assert")))
		return SIGN_CONDITION;
	if (lead == SYMBOL_GREATER ||
	    (lead >= SYMBOL_NAME && !ONE_OF(lead, BIT(RETURN) | BIT(ELSE) | BIT(DO))))
		return 0;
	return SIGN_CALL;
}

static uint8_t signs_of(const struct reader *reader, enum symbol symbol)
{
	if (ONE_OF(symbol, BIT(CONDITION) | BIT(BRANCHING)))
		return SIGN_CONDITION;
	if (ONE_OF(symbol, BIT(HIDDEN) | BIT(CATCH) | BIT(COLON)))
		return SIGN_HIDDEN;
	if (symbol == SYMBOL_OPEN)
		return signs_of_call(reader);
	/* A macro that stands alone. */
	if (ONE_OF(symbol, BIT(SEMICOLON) | BIT(OPEN_BRACE)) &&
	    ONE_OF(reader->before_previous, BOUNDARIES | BIT(NONE)) &&
	    is_in_capitals(reader->previous_text))
		return SIGN_CONDITION;
	return 0;
}

/* The head of a block ends at its brace. A statement with an initialiser goes on after it. */
static void open_brace(struct reader *reader)
{
	if (current(reader)->parentheses == 0 &&
	    ONE_OF(reader->previous, BOUNDARIES | BIT(DO) | BIT(TRY))) {
		end_statement(reader);
		begin_statement(reader);
	} else {
		current(reader)->signs |= SIGN_HIDDEN;
	}
	begin_statement(reader);
}

static void read_token(struct reader *reader, const struct token *token)
{
	struct statement *const statement = current(reader);
	enum symbol symbol = SYMBOL_OTHER;

	if (token->kind == TOKEN_WORD)
		symbol = symbol_of_word(reader, token->text);
	else if (token->kind == TOKEN_PUNCTUATOR)
		symbol = symbol_of_punctuator(token->text);

	statement->signs |= signs_of(reader, symbol);
	if (!ONE_OF(symbol, BIT(OPEN_BRACE) | BIT(CLOSE_BRACE)) &&
	    (reader->lines.count == statement->first_line ||
	     reader->lines.items[reader->lines.count - 1] != token->line))
		*vector_push(&reader->lines) = token->line;

	if (symbol == SYMBOL_CATCH) {
		reader->signs[token->line] |= SIGN_CATCH;
	} else if (symbol == SYMBOL_OPEN) {
		statement->parentheses++;
	} else if (symbol == SYMBOL_CLOSE) {
		statement->parentheses -= statement->parentheses > 0;
	} else if (symbol == SYMBOL_OPEN_BRACE) {
		open_brace(reader);
	} else if (symbol == SYMBOL_CLOSE_BRACE && reader->open.count > 1) {
		end_statement(reader);
	} else if (ONE_OF(symbol, BIT(SEMICOLON) | BIT(CLOSE_BRACE)) &&
		   statement->parentheses == 0) {
		end_statement(reader);
		begin_statement(reader);
	}
	reader->before_previous = reader->previous;
	reader->previous = symbol;
	reader->previous_text = token->text;
}

static void define_macro(struct reader *reader, struct span name)
{
	struct span *const kept = arena_array(reader->arena, struct span, 1);

	*kept = name;
	*table_enter(&reader->macros, reader->arena, hash_bytes(name), table_match_span, kept) =
		kept;
}

const uint8_t *statement_signs(struct source_text *text)
{
	struct reader reader = { .signs = arena_zeroed(text->arena, uint8_t,
						       text_line_count(text) + 2),
				 .arena = text->arena };
	struct lexer lexer = lexer_start(text->bytes);
	bool follows_define = false;

	begin_statement(&reader);
	for (struct token token; lexer_next(&lexer, &token);) {
		if (token.kind == TOKEN_COMMENT)
			continue;
		if (!token.in_directive) {
			read_token(&reader, &token);
			continue;
		}
		/* Some compilers and options put a macro's branches on its definition. */
		reader.signs[token.line] |= SIGN_CONDITION;
		if (follows_define)
			define_macro(&reader, token.text);
		follows_define = token.kind == TOKEN_DIRECTIVE &&
				 span_equal(directive_name(&token), SPAN("define"));
	}
	while (reader.open.count > 0)
		end_statement(&reader);
	vector_free(&reader.open);
	vector_free(&reader.lines);
	return reader.signs;
}
