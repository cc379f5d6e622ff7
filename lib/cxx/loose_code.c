#include "cxx/loose_code.h"

#include "base/table.h"
#include "base/vector.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"

#define STATEMENT_WORDS                                                                         \
	(IS(IF) | IS(ELSE) | IS(LOOP) | IS(DO) | IS(SWITCH) | IS(CASE) | IS(BREAK) | IS(GOTO) | \
	 IS(TRY) | IS(THROW) | IS(RETURN) | IS(CO_RETURN) | IS(CO_AWAIT) | IS(CO_YIELD))

struct finder {
	struct source_text *text;
	bool is_plain_c;
	bool *is_code;
	VECTOR(struct token) tokens; /* of one directive or statement; two empty ones follow */
	size_t count;
	struct table defining; /* the macros of this text whose bodies define a function */
};

static void end_tokens(struct finder *finder)
{
	finder->count = finder->tokens.count;
	*vector_push(&finder->tokens) = (struct token){ .kind = TOKEN_PUNCTUATOR };
	*vector_push(&finder->tokens) = (struct token){ .kind = TOKEN_PUNCTUATOR };
}

/* Marks the lines that have more than punctuation, `do`, `else` and `while (0)`. */
static void mark(struct finder *finder, size_t first, size_t end)
{
	const struct token *const tokens = finder->tokens.items;

	for (size_t i = first; i < end; i++) {
		if (token_in(&tokens[i], IS(LOOP)) && span_equal(tokens[i + 2].text, SPAN("0")))
			i += 2;
		else if (tokens[i].kind != TOKEN_PUNCTUATOR &&
			 !token_in(&tokens[i], IS(DO) | IS(ELSE)))
			finder->is_code[tokens[i].line] = true;
	}
}

/* The index after the parentheses that begin at `at`. */
static size_t skip_parentheses(const struct finder *finder, size_t at)
{
	for (int64_t depth = 0; at < finder->count;) {
		depth += token_in(&finder->tokens.items[at], IS(OPEN_PAREN)) -
			 token_in(&finder->tokens.items[at], IS(CLOSE_PAREN));
		at++;
		if (depth <= 0)
			break;
	}
	return at;
}

/* A name in capitals, as in BIT(3), is taken for a macro that makes a constant. */
static bool is_call(const struct token *token)
{
	return token_in(token, IS(NAME)) && token_in(token + 1, IS(OPEN_PAREN)) &&
	       !looks_like_macro(token->text) &&
	       !span_is_among(token->text, "offsetof defined _Pragma __pragma __extension__");
}

/* Whether the token begins something that a compiler only looks at, such as sizeof (...). */
static bool is_unevaluated(const struct token *token)
{
	return token_in(token + 1, IS(OPEN_PAREN)) &&
	       (token_in(token, IS(ATTRIBUTE) | IS(TYPEOF) | IS(SPECIFIER)) ||
		span_is_among(token->text, "sizeof alignof _Alignof"));
}

static bool has_effect(const struct finder *finder, size_t first)
{
	const uint64_t effects = (STATEMENT_WORDS & ~(IS(DO) | IS(LOOP))) | IS(EQUALS) |
				 IS(ASSIGN) | IS(ARROW) | IS(ALLOCATION);
	bool has_test = false;
	bool has_variable = false;

	for (size_t i = first; i < finder->count; i++) {
		const struct token *const token = &finder->tokens.items[i];

		has_test |= token_in(token, IS(LOGICAL) | IS(QUESTION));
		has_variable |= token_in(token, IS(NAME)) && !looks_like_macro(token->text) &&
				!token_in(token + 1, IS(OPEN_PAREN)) &&
				!span_starts_with(token->text, SPAN("_"));
		if (is_unevaluated(token))
			i = skip_parentheses(finder, i + 1) - 1;
		else if (is_call(token) || token_in(token, effects) ||
			 span_is_among(token->text, "++ --") ||
			 (token_in(token, IS(LOOP)) && !span_equal(token[2].text, SPAN("0"))))
			return true;
	}
	return has_test && has_variable;
}

/* Whether it computes anything from its parameters, which end before `first`. `(void)(x)` does not,
 * and nor does a string or a name that is made of them. */
static bool uses_parameters(const struct finder *finder, size_t first)
{
	const struct token *const tokens = finder->tokens.items;
	bool has_operator = false;
	bool has_name = false;

	for (size_t i = first; i < finder->count; i++) {
		if (is_unevaluated(&tokens[i])) {
			i = skip_parentheses(finder, i + 1) - 1;
			continue;
		}
		has_name |= token_in(&tokens[i], IS(NAME));
		has_operator |= tokens[i].kind == TOKEN_PUNCTUATOR
					? !strchr("(),;#{}", tokens[i].text.data[0])
					: token_in(&tokens[i + 1], IS(OPEN_PAREN)) ||
						  token_in(&tokens[i], IS(TYPE)) !=
							  span_equal(tokens[i].text, SPAN("void"));
	}
	return has_name && has_operator;
}

/* The tokens follow the word `define`. */
static void read_macro(struct finder *finder)
{
	const struct token *const tokens = finder->tokens.items;
	const bool has_parameters =
		token_in(&tokens[1], IS(OPEN_PAREN)) &&
		tokens[0].text.data + tokens[0].text.size == tokens[1].text.data;
	const size_t first = has_parameters ? skip_parentheses(finder, 1) : 1;

	if (!has_effect(finder, first) && !(has_parameters && uses_parameters(finder, first)))
		return;
	mark(finder, 0, finder->count);
	for (size_t i = first; i < finder->count; i++)
		if (token_in(&tokens[i], IS(CLOSE_PAREN) | IS(CONST)) &&
		    token_in(&tokens[i + 1], IS(OPEN_BRACE)))
			table_intern(&finder->defining, finder->text->arena, tokens[0].text,
				     struct span);
}

static void read_macros(struct finder *finder)
{
	struct lexer lexer = lexer_start(finder->text->bytes);
	struct token token;

	for (bool has_token = lexer_next(&lexer, &token); has_token;) {
		const bool is_macro = token.kind == TOKEN_DIRECTIVE &&
				      span_equal(directive_name(&token), SPAN("define"));

		finder->tokens.count = 0;
		while ((has_token = lexer_next(&lexer, &token)) && is_macro && token.in_directive &&
		       token.kind != TOKEN_DIRECTIVE)
			if (token.kind != TOKEN_COMMENT)
				*vector_push(&finder->tokens) = token;
		if (finder->tokens.count > 0) {
			end_tokens(finder);
			read_macro(finder);
		}
	}
}

/* Marks the macros at the start that define a function or hold statements, and returns the index
 * after them all. */
static size_t read_leading_macros(struct finder *finder)
{
	const struct token *const tokens = finder->tokens.items;
	size_t at = 0;

	while (token_in(&tokens[at], IS(NAME)) &&
	       (looks_like_macro(tokens[at].text) ||
		table_find_span(&finder->defining, tokens[at].text))) {
		const size_t end = token_in(&tokens[at + 1], IS(OPEN_PAREN))
					   ? skip_parentheses(finder, at + 1)
					   : at + 1;
		bool is_code = table_find_span(&finder->defining, tokens[at].text);

		for (size_t i = at; i < end; i++)
			is_code |= token_in(&tokens[i], STATEMENT_WORDS) ||
				   (token_in(&tokens[i], IS(SEMICOLON)) &&
				    token_in(&tokens[i - 1], IS(CLOSE_PAREN) | IS(CHANGE))) ||
				   is_call(&tokens[i]) ||
				   token_in(&tokens[i], IS(EQUALS) | IS(ASSIGN));
		if (is_code)
			mark(finder, at, end);
		at = end;
	}
	return at;
}

/* Whether what begins at `at` can only stand in a function. In a class, `Name(...);` declares a
 * constructor. */
static bool is_statement(const struct finder *finder, size_t at, bool is_in_class)
{
	const struct token *token = &finder->tokens.items[at];

	if (token_in(token, STATEMENT_WORDS | IS(ALLOCATION) | IS(CHANGE)) ||
	    span_is_among(token->text, "* this"))
		return true;
	while (token_in(token, IS(NAME)) && token_in(token + 1, IS(SCOPE)))
		token += 2;
	if (!token_in(token, IS(NAME)))
		return false;
	if (token_in(token + 1, IS(OPEN_PAREN)))
		return !is_in_class && !span_starts_with(token[2].text, SPAN("*")) &&
		       skip_parentheses(finder, (size_t)(token + 1 - finder->tokens.items)) + 1 ==
			       finder->count;

	/* A macro just before the name may be its type. */
	return (at == 0 || finder->tokens.items[at - 1].line != token->line) &&
	       token_in(token + 1, IS(EQUALS) | IS(ASSIGN) | IS(CHANGE) | IS(DOT) | IS(ARROW) |
					   IS(OPEN_SQUARE)) &&
	       !token_in(token + 2, IS(OPEN_SQUARE));
}

/* Marks the calls in initializers and default arguments. In C, a table can have only macros. */
static void mark_calls(struct finder *finder, size_t at)
{
	const struct token *const tokens = finder->tokens.items;
	int64_t depth = 0;
	int64_t value_depth = -1; /* at which the current value began */
	int64_t angles = 0;

	for (; at < finder->count; at++) {
		const struct token *const token = &tokens[at];

		if (depth == 0 && value_depth < 0 &&
		    token_in(token, IS(DECLARES) | IS(ENUM) | IS(CONSTEXPR)) &&
		    !span_equal(token->text, SPAN("extern")))
			return;
		if ((finder->is_plain_c && token_in(token, IS(OPEN_BRACE))) ||
		    span_is_among(token->text, "concept constinit"))
			return;
		if (is_unevaluated(token)) {
			at = skip_parentheses(finder, at + 1) - 1;
			continue;
		}
		if (value_depth < 0 && depth == 0)
			angles += token_in(token, IS(LESS)) - token_in(token, IS(GREATER)) -
				  2 * token_in(token, IS(TWO_GREATER));
		if (value_depth < 0 && angles <= 0 &&
		    token_in(token, IS(EQUALS) | IS(OPEN_BRACE)) &&
		    !token_in(token - (at > 0), IS(OPERATOR)))
			value_depth = depth;
		depth += token_in(token, IS(OPEN_PAREN) | IS(OPEN_BRACE)) -
			 token_in(token, IS(CLOSE_PAREN) | IS(CLOSE_BRACE));
		if (depth < value_depth || (depth == value_depth && token_in(token, IS(COMMA))))
			value_depth = -1;
		if (value_depth >= 0 &&
		    (is_call(token) || span_equal(token->text, SPAN("new")) ||
		     (token_in(token, IS(GREATER)) && token_in(token + 1, IS(OPEN_PAREN)) &&
		      !finder->is_plain_c)))
			finder->is_code[token->line] = true;
	}
}

static void read_declaration(struct finder *finder, const struct outline_statement *statement)
{
	struct lexer lexer = lexer_start(
		span_after(span_first(finder->text->bytes, statement->end), statement->start));

	lexer.line = statement->first_line;
	finder->tokens.count = 0;
	for (struct token token; lexer_next(&lexer, &token);)
		if (token.kind != TOKEN_COMMENT && !token.in_directive)
			*vector_push(&finder->tokens) = token;
	end_tokens(finder);

	const size_t first = statement->kind == STATEMENT_HEAD ? 0 : read_leading_macros(finder);

	if (statement->kind == STATEMENT_DECLARATION &&
	    is_statement(finder, first, statement->is_in_class))
		mark(finder, first, finder->count);
	else
		mark_calls(finder, first);
}

const bool *loose_code_find(struct source_text *text, bool is_plain_c)
{
	const struct outline *const outline = text_outline(text);
	struct finder finder = { text, is_plain_c,
				 .is_code = arena_zeroed(text->arena, bool,
							 (size_t)outline->line_count + 2) };

	read_macros(&finder);
	for (uint32_t i = 1; i <= outline->statement_count; i++)
		if (outline->statements[i].kind <= STATEMENT_DECLARATION)
			read_declaration(&finder, &outline->statements[i]);
	for (uint32_t line = 1; line <= outline->line_count; line++) {
		const struct outline_line *const place = &outline->lines[line];

		finder.is_code[line] |=
			place->function == 0 && place->has_word &&
			outline->statements[place->statement].kind >= STATEMENT_PASSIVE;
	}
	vector_free(&finder.tokens);
	return finder.is_code;
}
