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
		if (skip_splice(lexer))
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

static size_t punctuator_size(const struct lexer *lexer)
{
	const char first = *lexer->at;
	const char second = peek(lexer, 1);
	const char third = peek(lexer, 2);

	switch (first) {
	case '<':
	case '>':
		if (second == first)
			return third == '=' ? 3 : 2;
		if (second == '=')
			return first == '<' && third == '>' ? 3 : 2;
		return 1;
	case '-':
		if (second == '>')
			return third == '*' ? 3 : 2;
		return second == '-' || second == '=' ? 2 : 1;
	case '+':
	case '&':
	case '|':
		return second == first || second == '=' ? 2 : 1;
	case '*':
	case '/':
	case '%':
	case '^':
	case '!':
	case '=':
		return second == '=' ? 2 : 1;
	case ':':
	case '#':
		return second == first ? 2 : 1;
	case '.':
		return second == '.' && third == '.' ? 3 : 1;
	default:
		return 1;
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

static enum token_kind skip_token(struct lexer *lexer)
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
	lexer->at += punctuator_size(lexer);
	return TOKEN_PUNCTUATOR;
}

bool lexer_next(struct lexer *lexer, struct token *token)
{
	skip_space(lexer);
	if (lexer->at == lexer->end)
		return false;
	token->text.data = lexer->at;
	token->line = lexer->line;
	token->kind = skip_token(lexer);
	token->text.size = (size_t)(lexer->at - token->text.data);
	token->last_line = lexer->line - is_line_end(lexer->at[-1]);
	token->in_directive = lexer->in_directive;
	return true;
}

struct span directive_name(const struct token *token)
{
	return span_trim(span_after(token->text, 1));
}

struct keyword {
	const char *word;
	enum keyword_class class;
};

// clang-format off
static const struct keyword keywords[] = {
	{ "_Alignas", KEYWORD_OTHER },           { "_Alignof", KEYWORD_OTHER },
	{ "_Atomic", KEYWORD_OTHER },            { "_Bool", KEYWORD_TYPE },
	{ "_Complex", KEYWORD_TYPE },            { "_Generic", KEYWORD_OTHER },
	{ "_Noreturn", KEYWORD_OTHER },          { "_Static_assert", KEYWORD_OTHER },
	{ "_Thread_local", KEYWORD_OTHER },      { "__int128", KEYWORD_TYPE },
	{ "alignas", KEYWORD_OTHER },            { "alignof", KEYWORD_OTHER },
	{ "and", KEYWORD_OTHER },                { "asm", KEYWORD_OTHER },
	{ "auto", KEYWORD_TYPE },                { "bool", KEYWORD_TYPE },
	{ "break", KEYWORD_CONTROL },            { "case", KEYWORD_CONTROL },
	{ "catch", KEYWORD_CONTROL },            { "char", KEYWORD_TYPE },
	{ "char16_t", KEYWORD_TYPE },            { "char32_t", KEYWORD_TYPE },
	{ "char8_t", KEYWORD_TYPE },             { "class", KEYWORD_OTHER },
	{ "co_await", KEYWORD_CONTROL },         { "co_return", KEYWORD_CONTROL },
	{ "co_yield", KEYWORD_CONTROL },         { "concept", KEYWORD_OTHER },
	{ "const", KEYWORD_OTHER },              { "const_cast", KEYWORD_OTHER },
	{ "consteval", KEYWORD_OTHER },          { "constexpr", KEYWORD_OTHER },
	{ "constinit", KEYWORD_OTHER },          { "continue", KEYWORD_CONTROL },
	{ "decltype", KEYWORD_OTHER },           { "default", KEYWORD_CONTROL },
	{ "delete", KEYWORD_OTHER },             { "do", KEYWORD_CONTROL },
	{ "double", KEYWORD_TYPE },              { "dynamic_cast", KEYWORD_OTHER },
	{ "else", KEYWORD_CONTROL },             { "enum", KEYWORD_OTHER },
	{ "explicit", KEYWORD_OTHER },           { "export", KEYWORD_OTHER },
	{ "extern", KEYWORD_OTHER },             { "false", KEYWORD_OTHER },
	{ "final", KEYWORD_OTHER },              { "float", KEYWORD_TYPE },
	{ "for", KEYWORD_CONTROL },              { "friend", KEYWORD_OTHER },
	{ "goto", KEYWORD_CONTROL },             { "if", KEYWORD_CONTROL },
	{ "inline", KEYWORD_OTHER },             { "int", KEYWORD_TYPE },
	{ "long", KEYWORD_TYPE },                { "mutable", KEYWORD_OTHER },
	{ "namespace", KEYWORD_OTHER },          { "new", KEYWORD_OTHER },
	{ "noexcept", KEYWORD_OTHER },           { "not", KEYWORD_OTHER },
	{ "nullptr", KEYWORD_OTHER },            { "operator", KEYWORD_OTHER },
	{ "or", KEYWORD_OTHER },                 { "override", KEYWORD_OTHER },
	{ "private", KEYWORD_OTHER },            { "protected", KEYWORD_OTHER },
	{ "public", KEYWORD_OTHER },             { "register", KEYWORD_OTHER },
	{ "reinterpret_cast", KEYWORD_OTHER },   { "requires", KEYWORD_OTHER },
	{ "restrict", KEYWORD_OTHER },           { "return", KEYWORD_CONTROL },
	{ "short", KEYWORD_TYPE },               { "signed", KEYWORD_TYPE },
	{ "sizeof", KEYWORD_OTHER },             { "static", KEYWORD_OTHER },
	{ "static_assert", KEYWORD_OTHER },      { "static_cast", KEYWORD_OTHER },
	{ "struct", KEYWORD_OTHER },             { "switch", KEYWORD_CONTROL },
	{ "template", KEYWORD_OTHER },           { "this", KEYWORD_OTHER },
	{ "thread_local", KEYWORD_OTHER },       { "throw", KEYWORD_CONTROL },
	{ "true", KEYWORD_OTHER },               { "try", KEYWORD_CONTROL },
	{ "typedef", KEYWORD_OTHER },            { "typeid", KEYWORD_OTHER },
	{ "typename", KEYWORD_OTHER },           { "typeof", KEYWORD_OTHER },
	{ "union", KEYWORD_OTHER },              { "unsigned", KEYWORD_TYPE },
	{ "using", KEYWORD_OTHER },              { "virtual", KEYWORD_OTHER },
	{ "void", KEYWORD_TYPE },                { "volatile", KEYWORD_OTHER },
	{ "wchar_t", KEYWORD_TYPE },             { "while", KEYWORD_CONTROL },
};
// clang-format on

enum { KEYWORD_SLOTS = 2048 };

static inline size_t slot_of(struct span word)
{
	return ((unsigned char)word.data[0] * 97U + (unsigned char)word.data[word.size / 2] * 389U +
		(unsigned char)word.data[word.size - 1] * 13U + word.size * 1201U) %
	       KEYWORD_SLOTS;
}

/* By slot: the index of a keyword plus 1. Most words find theirs empty. */
static uint8_t keyword_slots[KEYWORD_SLOTS];

static void fill_keyword_slots(void)
{
	for (size_t i = 0; i < COUNT_OF(keywords); i++) {
		size_t slot = slot_of(span_of(keywords[i].word));

		while (keyword_slots[slot])
			slot = (slot + 1) % KEYWORD_SLOTS;
		keyword_slots[slot] = (uint8_t)(i + 1);
	}
}

enum keyword_class keyword_class_of(struct span word)
{
	static bool is_filled;

	if (UNLIKELY(!is_filled))
		fill_keyword_slots();
	is_filled = true;
	if (word.size == 0)
		return KEYWORD_NONE;
	for (size_t slot = slot_of(word); keyword_slots[slot]; slot = (slot + 1) % KEYWORD_SLOTS) {
		const struct keyword *const keyword = &keywords[keyword_slots[slot] - 1];

		if (span_equal(span_of(keyword->word), word))
			return keyword->class;
	}
	return KEYWORD_NONE;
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

			if (keyword_class_of(word) != KEYWORD_NONE) {
				lexer->at = at;
				*token = (struct token){ word, lexer->line, lexer->line, TOKEN_WORD,
							 lexer->in_directive };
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
