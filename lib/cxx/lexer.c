#include "cxx/lexer.h"

#include "base/lines.h"

enum { LONGEST_RAW_DELIMITER = 16 };

struct lexer lexer_start(struct span text)
{
	span_skip(&text, BYTE_ORDER_MARK);

	const char *const start = text.data ? text.data : "";

	return (struct lexer){ .at = start, .end = start + text.size, .line = 1 };
}

/* By byte: w is part of a word, p is a punctuator that can begin nothing else, and s is a space. */
static const char byte_kinds[] = ".........s......................sp..wpp.pppppp..wwwwwwwwwwpp.ppp"
				 "pwwwwwwwwwwwwwwwwwwwwwwwwwwp.ppwpwwwwwwwwwwwwwwwwwwwwwwwwwwpppp."
				 "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww"
				 "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww";

static inline char kind_of(char c)
{
	return byte_kinds[(unsigned char)c];
}

static inline bool is_word_byte(char c)
{
	return kind_of(c) == 'w';
}

#define WORD(text, symbol)                              \
	{                                               \
		text, sizeof(text) - 1, SYMBOL_##symbol \
	}

// clang-format off
static const struct keyword {
	const char *text;
	uint8_t size;
	uint8_t symbol;
} keywords[] = {
	WORD("_Alignas", ATTRIBUTE),          WORD("_Alignof", KEYWORD),
	WORD("_Atomic", KEYWORD),             WORD("_Bool", TYPE),
	WORD("_Complex", TYPE),               WORD("_Generic", KEYWORD),
	WORD("_Noreturn", KEYWORD),           WORD("_Static_assert", DECLARES),
	WORD("_Thread_local", KEYWORD),       WORD("__attribute", ATTRIBUTE),
	WORD("__attribute__", ATTRIBUTE),     WORD("__declspec", ATTRIBUTE),
	WORD("__int128", TYPE),               WORD("alignas", ATTRIBUTE),
	WORD("alignof", KEYWORD),             WORD("and", LOGICAL),
	WORD("asm", KEYWORD),                 WORD("auto", AUTO),
	WORD("bool", TYPE),                   WORD("break", BREAK),
	WORD("case", CASE),                   WORD("catch", CATCH),
	WORD("char", TYPE),                   WORD("char16_t", TYPE),
	WORD("char32_t", TYPE),               WORD("char8_t", TYPE),
	WORD("class", CLASS),                 WORD("co_await", CO_AWAIT),
	WORD("co_return", CO_RETURN),         WORD("co_yield", CO_YIELD),
	WORD("concept", KEYWORD),             WORD("const", CONST),
	WORD("const_cast", KEYWORD),          WORD("consteval", CONSTEXPR),
	WORD("constexpr", CONSTEXPR),         WORD("constinit", KEYWORD),
	WORD("continue", BREAK),              WORD("decltype", TYPEOF),
	WORD("default", DEFAULT),             WORD("delete", ALLOCATION),
	WORD("do", DO),                       WORD("double", TYPE),
	WORD("dynamic_cast", RTTI),           WORD("else", ELSE),
	WORD("enum", ENUM),                   WORD("explicit", SPECIFIER),
	WORD("export", KEYWORD),              WORD("extern", DECLARES),
	WORD("false", KEYWORD),               WORD("final", KEYWORD),
	WORD("float", TYPE),                  WORD("for", LOOP),
	WORD("friend", KEYWORD),              WORD("goto", GOTO),
	WORD("if", IF),                       WORD("inline", INLINE),
	WORD("int", TYPE),                    WORD("long", TYPE),
	WORD("mutable", KEYWORD),             WORD("namespace", NAMESPACE),
	WORD("new", ALLOCATION),              WORD("noexcept", SPECIFIER),
	WORD("not", KEYWORD),                 WORD("nullptr", KEYWORD),
	WORD("operator", OPERATOR),           WORD("or", LOGICAL),
	WORD("override", KEYWORD),            WORD("private", ACCESS),
	WORD("protected", ACCESS),            WORD("public", ACCESS),
	WORD("register", KEYWORD),            WORD("reinterpret_cast", KEYWORD),
	WORD("requires", SPECIFIER),          WORD("restrict", KEYWORD),
	WORD("return", RETURN),               WORD("short", TYPE),
	WORD("signed", TYPE),                 WORD("sizeof", KEYWORD),
	WORD("static", STATIC),               WORD("static_assert", DECLARES),
	WORD("static_cast", KEYWORD),         WORD("struct", STRUCT),
	WORD("switch", SWITCH),               WORD("template", TEMPLATE),
	WORD("this", KEYWORD),                WORD("thread_local", THREAD_LOCAL),
	WORD("throw", THROW),                 WORD("true", KEYWORD),
	WORD("try", TRY),                     WORD("typedef", DECLARES),
	WORD("typeid", RTTI),                 WORD("typename", KEYWORD),
	WORD("typeof", TYPEOF),               WORD("union", STRUCT),
	WORD("unsigned", TYPE),               WORD("using", DECLARES),
	WORD("virtual", KEYWORD),             WORD("void", TYPE),
	WORD("volatile", KEYWORD),            WORD("wchar_t", TYPE),
	WORD("while", LOOP),
};
// clang-format on

enum { KEYWORD_SLOTS = 2048 };

/* By slot: the index of a keyword plus 1. Most words find theirs empty. */
static uint8_t keyword_slots[KEYWORD_SLOTS];

static inline size_t slot_of(struct span word)
{
	return ((unsigned char)word.data[0] * 97U + (unsigned char)word.data[word.size / 2] * 389U +
		(unsigned char)word.data[word.size - 1] * 13U + word.size * 1201U) %
	       KEYWORD_SLOTS;
}

__attribute__((constructor)) static void fill_keyword_slots(void)
{
	for (size_t i = 0; i < COUNT_OF(keywords); i++) {
		size_t slot = slot_of(span_of(keywords[i].text));

		while (keyword_slots[slot])
			slot = (slot + 1) % KEYWORD_SLOTS;
		keyword_slots[slot] = (uint8_t)(i + 1);
	}
}

static inline enum symbol symbol_of_word(struct span word)
{
	for (size_t slot = slot_of(word); keyword_slots[slot]; slot = (slot + 1) % KEYWORD_SLOTS) {
		const struct keyword *const keyword = &keywords[keyword_slots[slot] - 1];

		if (span_equal((struct span){ keyword->text, keyword->size }, word))
			return keyword->symbol;
	}
	return SYMBOL_NAME;
}

static inline bool is_line_end(char c)
{
	return c == '\n' || c == '\r';
}

/* The byte `ahead` of the current one, or NUL past the end. */
static inline char peek(const struct lexer *lexer, size_t ahead)
{
	return (char)((size_t)(lexer->end - lexer->at) > ahead ? lexer->at[ahead] : '\0');
}

/* Steps over one byte, or over a whole line ending. */
static inline void step(struct lexer *lexer)
{
	if (is_line_end(*lexer->at)) {
		lexer->line++;
		lexer->at += *lexer->at == '\r' && peek(lexer, 1) == '\n';
	}
	lexer->at++;
}

/* Steps over a backslash that ends its line, if one is next. Compilers allow blanks after it. */
static bool skip_splice(struct lexer *lexer)
{
	size_t size = 1;

	if (peek(lexer, 0) != '\\')
		return false;
	while (peek(lexer, size) == ' ' || peek(lexer, size) == '\t')
		size++;
	if (!is_line_end(peek(lexer, size)))
		return false;
	lexer->at += size;
	step(lexer);
	return true;
}

/* Steps over splices only if the word goes on after them. */
static bool word_continues(struct lexer *lexer)
{
	struct lexer ahead = *lexer;

	while (skip_splice(&ahead))
		continue;
	if (!is_word_byte(peek(&ahead, 0)))
		return false;
	*lexer = ahead;
	return true;
}

static void skip_space(struct lexer *lexer)
{
	while (lexer->at < lexer->end) {
		const char c = *lexer->at;

		if (is_line_end(c)) {
			step(lexer);
			lexer->line_has_code = lexer->in_directive = lexer->expects_header = false;
		} else if ((unsigned char)c <= ' ') {
			lexer->at++;
		} else if (c != '\\' || !skip_splice(lexer)) {
			return;
		}
	}
}

static void skip_word(struct lexer *lexer)
{
	do {
		const char *at = lexer->at;

		while (at < lexer->end && is_word_byte(*at))
			at++;
		lexer->at = at;
	} while (peek(lexer, 0) == '\\' && word_continues(lexer));
}

/* A preprocessing number, such as 1'000, 0x1p-3 or 1.5_km. */
static void skip_number(struct lexer *lexer)
{
	for (lexer->at++;; lexer->at++) {
		skip_word(lexer);

		const char c = peek(lexer, 0);
		const char before = to_lower(lexer->at[-1]);

		if (c != '.' && !(c == '\'' && is_word_byte(peek(lexer, 1))) &&
		    !((c == '+' || c == '-') && (before == 'e' || before == 'p')))
			return;
	}
}

/* Steps past the first `closer`, or else to the end. */
static void skip_through(struct lexer *lexer, struct span closer)
{
	const struct span rest = { lexer->at, (size_t)(lexer->end - lexer->at) };
	const char *const found = span_find_rare(rest, closer, closer.size - 1);
	struct lines lines = lines_of(
		found ? span_first(rest, (size_t)(found - rest.data) + closer.size) : rest);
	struct span line;

	while (lines_next(&lines, &line))
		continue;
	lexer->at = found ? found + closer.size : lexer->end;
	lexer->line += lines.number - (lines.number > 0 && !is_line_end(lexer->at[-1]));
}

static void skip_line_comment(struct lexer *lexer)
{
	while (lexer->at < lexer->end && !is_line_end(*lexer->at))
		if (*lexer->at != '\\' || !skip_splice(lexer))
			lexer->at++;
}

/* Begins at the opening quote. */
static void skip_quoted(struct lexer *lexer, char closer)
{
	bool is_escaped = false;

	for (lexer->at++; lexer->at < lexer->end && !is_line_end(*lexer->at);) {
		if (*lexer->at == '\\' && skip_splice(lexer))
			continue;

		const char c = *lexer->at++;

		if (c == closer && !is_escaped)
			return;
		is_escaped = c == '\\' && !is_escaped;
	}
}

/* Begins at the quote of R"tag(...)tag". Returns false if no valid tag follows. */
static bool skip_raw_string(struct lexer *lexer)
{
	char closer[LONGEST_RAW_DELIMITER + 2] = ")";
	size_t size = 1;

	for (char c; (c = peek(lexer, size)) != '('; closer[size++] = c)
		if (size > LONGEST_RAW_DELIMITER || (unsigned char)c <= ' ' || c == ')' ||
		    c == '\\')
			return false;
	closer[size++] = '"';
	lexer->at += size;
	skip_through(lexer, (struct span){ closer, size });
	return true;
}

static enum token_kind skip_literal(struct lexer *lexer)
{
	const char quote = *lexer->at;

	skip_quoted(lexer, quote);
	return quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
}

/* A word may turn out to be the prefix of a literal. */
static enum token_kind skip_word_or_literal(struct lexer *lexer)
{
	const char *const start = lexer->at;

	skip_word(lexer);

	const char quote = peek(lexer, 0);
	struct span prefix = { start, (size_t)(lexer->at - start) };

	if (quote != '"' && quote != '\'')
		return TOKEN_WORD;
	if (!span_skip(&prefix, SPAN("u8")) && strchr("uUL", *start))
		prefix = span_after(prefix, 1);
	if (prefix.size == 0)
		return skip_literal(lexer);
	if (quote == '"' && span_equal(prefix, SPAN("R")) && skip_raw_string(lexer))
		return TOKEN_STRING;
	return TOKEN_WORD;
}

/* By byte: the symbol of the punctuator that is that byte alone. */
static const uint8_t single_symbols[UINT8_MAX + 1] = {
	['('] = SYMBOL_OPEN_PAREN,   [')'] = SYMBOL_CLOSE_PAREN, ['['] = SYMBOL_OPEN_SQUARE,
	[']'] = SYMBOL_CLOSE_SQUARE, ['{'] = SYMBOL_OPEN_BRACE,  ['}'] = SYMBOL_CLOSE_BRACE,
	[';'] = SYMBOL_SEMICOLON,    [':'] = SYMBOL_COLON,       ['.'] = SYMBOL_DOT,
	['<'] = SYMBOL_LESS,         ['>'] = SYMBOL_GREATER,     ['~'] = SYMBOL_TILDE,
	['='] = SYMBOL_EQUALS,       ['?'] = SYMBOL_QUESTION,    [','] = SYMBOL_COMMA,
};

static inline enum symbol skip_symbol(struct lexer *lexer, size_t size, enum symbol symbol)
{
	lexer->at += size;
	return symbol;
}

static enum symbol skip_punctuator(struct lexer *lexer)
{
	const char first = *lexer->at;
	const char second = peek(lexer, 1);

	if (second == '=' && strchr("+-*/%^&|", first))
		return skip_symbol(lexer, 2, SYMBOL_ASSIGN);
	if (second == '=' && strchr("<>=!", first))
		return skip_symbol(lexer, first == '<' && peek(lexer, 2) == '>' ? 3 : 2,
				   SYMBOL_OTHER);
	if (first == '-' && second == '>')
		return peek(lexer, 2) == '*' ? skip_symbol(lexer, 3, SYMBOL_OTHER)
					     : skip_symbol(lexer, 2, SYMBOL_ARROW);
	switch (second == first ? first : 0) {
	case '<':
	case '>':
		if (peek(lexer, 2) == '=')
			return skip_symbol(lexer, 3, SYMBOL_ASSIGN);
		return skip_symbol(lexer, 2, first == '<' ? SYMBOL_CHANGE : SYMBOL_TWO_GREATER);
	case '+':
	case '-':
		return skip_symbol(lexer, 2, SYMBOL_CHANGE);
	case '&':
	case '|':
		return skip_symbol(lexer, 2, SYMBOL_LOGICAL);
	case ':':
		return skip_symbol(lexer, 2, SYMBOL_SCOPE);
	case '#':
		return skip_symbol(lexer, 2, SYMBOL_OTHER);
	case '.':
		return skip_symbol(lexer, peek(lexer, 2) == '.' ? 3 : 1, SYMBOL_DOT);
	default:
		return skip_symbol(lexer, 1, single_symbols[(unsigned char)first]);
	}
}

static void skip_directive_name(struct lexer *lexer)
{
	size_t size = 1;

	while (peek(lexer, size) == ' ' || peek(lexer, size) == '\t')
		size++;
	lexer->at += is_word_byte(peek(lexer, size)) ? size : 1;

	const char *const name = lexer->at;

	skip_word(lexer);
	lexer->in_directive = true;
	lexer->expects_header = span_starts_with((struct span){ name, (size_t)(lexer->at - name) },
						 SPAN("include"));
}

/* Sets the symbol only of a punctuator. */
static enum token_kind skip_token(struct lexer *lexer, uint8_t *symbol)
{
	const char c = *lexer->at;

	if (c == '/' && peek(lexer, 1) == '/') {
		skip_line_comment(lexer);
		return TOKEN_COMMENT;
	}
	if (c == '/' && peek(lexer, 1) == '*') {
		lexer->at += 2;
		skip_through(lexer, SPAN("*/"));
		return TOKEN_COMMENT;
	}

	const bool is_first = !lexer->line_has_code;
	const bool is_header = lexer->expects_header && c == '<';

	lexer->line_has_code = true;
	lexer->expects_header = false;
	if (is_digit(c) || (c == '.' && is_digit(peek(lexer, 1)))) {
		skip_number(lexer);
		return TOKEN_NUMBER;
	}
	if (is_word_byte(c))
		return skip_word_or_literal(lexer);
	if (c == '"' || c == '\'')
		return skip_literal(lexer);
	if (is_header) {
		skip_quoted(lexer, '>');
		return TOKEN_STRING;
	}
	if (c == '#' && is_first) {
		skip_directive_name(lexer);
		return TOKEN_DIRECTIVE;
	}
	*symbol = (uint8_t)skip_punctuator(lexer);
	return TOKEN_PUNCTUATOR;
}

/* Most tokens are a plain word, or one of ( ) , ; { } [ ], after blanks and newlines. Returns false
 * if the next is not, and has then passed only those. */
static inline bool take_usual_token(struct lexer *lexer, struct token *token)
{
	const char *const end = lexer->end;
	const char *start = lexer->at;

	for (; start < end && (kind_of(*start) == 's' || *start == '\n'); start++) {
		if (*start == '\n') {
			lexer->line++;
			lexer->line_has_code = lexer->in_directive = lexer->expects_header = false;
		}
	}
	lexer->at = start;
	if (start == end)
		return false;

	const char *at = start + 1;
	uint8_t symbol = single_symbols[(unsigned char)*start];
	const bool is_word = is_word_byte(*start) && !is_digit(*start);

	if (is_word) {
		while (at < end && is_word_byte(*at))
			at++;
		if (at < end && (*at == '"' || *at == '\'' || *at == '\\'))
			return false;
		symbol = (uint8_t)symbol_of_word((struct span){ start, (size_t)(at - start) });
	} else if (symbol == SYMBOL_OTHER || symbol > SYMBOL_COMMA) {
		return false;
	}
	lexer->at = at;
	lexer->line_has_code = true;
	lexer->expects_header = false;
	*token = (struct token){
		{ start, (size_t)(at - start) },         lexer->line, lexer->line,
		is_word ? TOKEN_WORD : TOKEN_PUNCTUATOR, symbol,      lexer->in_directive
	};
	return true;
}

bool lexer_next(struct lexer *lexer, struct token *token)
{
	if (take_usual_token(lexer, token))
		return true;
	skip_space(lexer);
	if (lexer->at == lexer->end)
		return false;
	token->text.data = lexer->at;
	token->line = lexer->line;
	token->symbol = SYMBOL_OTHER;
	token->kind = (uint8_t)skip_token(lexer, &token->symbol);
	token->text.size = (size_t)(lexer->at - token->text.data);
	if (token->kind == TOKEN_WORD)
		token->symbol = (uint8_t)symbol_of_word(token->text);
	token->last_line = lexer->line - is_line_end(lexer->at[-1]);
	token->in_directive = lexer->in_directive;
	return true;
}

struct span directive_name(const struct token *token)
{
	return span_trim(span_after(token->text, 1));
}

/* A word before a quote or a splice is left to lexer_next(). */
bool lexer_next_notable(struct lexer *lexer, struct token *token)
{
	const char *const end = lexer->end;
	const char *at = lexer->at;

	while (at < end && !lexer->expects_header) {
		const char *const start = at;
		const char kind = kind_of(*at);

		if (kind == 'w' && !is_digit(*at)) {
			while (++at < end && is_word_byte(*at))
				continue;
			if (at < end && (*at == '"' || *at == '\'' || *at == '\\')) {
				at = start;
				break;
			}
			lexer->line_has_code = true;

			const struct span word = { start, (size_t)(at - start) };
			const enum symbol symbol = symbol_of_word(word);

			if (symbol != SYMBOL_NAME) {
				lexer->at = at;
				*token = (struct token){
					word,       lexer->line,     lexer->line,
					TOKEN_WORD, (uint8_t)symbol, lexer->in_directive
				};
				return true;
			}
		} else if (kind == 'p' || kind == 's') {
			at++;
			lexer->line_has_code |= kind == 'p';
		} else if (*at == '\n') {
			at++;
			lexer->line++;
			lexer->line_has_code = lexer->in_directive = false;
		} else {
			break;
		}
	}
	lexer->at = at;
	return lexer_next(lexer, token);
}

struct span take_token(struct span *code)
{
	struct lexer lexer = lexer_start(*code);
	struct token token;

	lexer.line_has_code = true;
	if (!lexer_next(&lexer, &token))
		token.text = (struct span){ lexer.end, 0 };
	*code = (struct span){ lexer.at, (size_t)(lexer.end - lexer.at) };
	return token.text;
}

bool looks_like_macro(struct span word)
{
	for (size_t i = 0; i < word.size; i++)
		if (word.data[i] >= 'a' && word.data[i] <= 'z')
			return false;
	return word.size > 1 && is_identifier(word);
}
