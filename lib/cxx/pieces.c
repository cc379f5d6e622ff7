#include "cxx/pieces.h"

#include "base/hash.h"

/* In a directive, the blank in `#define F (x)` matters. */
static uint64_t hash_of(const struct token *token, bool is_first, bool heeds_lines)
{
	const bool is_joined = !is_first && token->in_directive &&
			       token_in(token, IS(OPEN_PAREN)) &&
			       token[-1].text.data + token[-1].text.size == token->text.data;
	const bool breaks = heeds_lines && !is_first && token[-1].last_line < token->line;
	const struct span text =
		token->kind == TOKEN_DIRECTIVE ? directive_name(token) : token->text;
	const uint32_t line = span_equal(text, SPAN("__LINE__")) ? token->line : 0;

	return hash_combine(hash_bytes(text),
			    hash_pair(line, 8U * token->kind + 4U * breaks +
						    2U * token->in_directive + is_joined));
}

static void hash_piece(struct piece *piece, const struct source_text *text, bool heeds_lines)
{
	for (uint32_t i = 0; i < piece->count; i++) {
		const struct token *const token = &piece->tokens[i];

		piece->hash = hash_combine(piece->hash, hash_of(token, i == 0, heeds_lines));
		if (piece->function &&
		    token->text.data < text->bytes.data + piece->function->body) {
			piece->head_hash =
				hash_combine(piece->head_hash, hash_of(token, i == 0, false));
			piece->head_count++;
		}
	}
	for (const struct outline_scope *scope = piece->function ? piece->function->scope : NULL;
	     scope; scope = scope->parent)
		piece->head_hash = hash_combine(piece->head_hash, hash_bytes(scope->name));
}

static uint32_t end_of_directive(const struct token *tokens, uint32_t first, uint32_t count)
{
	uint32_t end = first + 1;

	while (end < count && tokens[end].in_directive && tokens[end].kind != TOKEN_DIRECTIVE)
		end++;
	return end;
}

static struct piece directive_at(const struct token *tokens, uint32_t first, uint32_t count)
{
	return (struct piece){ span_is_among(directive_name(&tokens[first]), "define undef")
				       ? PIECE_DEFINE
				       : PIECE_DIRECTIVE,
			       .tokens = tokens + first,
			       .count = end_of_directive(tokens, first, count) - first };
}

/* It ends at a semicolon, or at a brace that is no part of a value. So the head of a class or a
 * namespace is a piece, and so is each member. */
static uint32_t end_of_declaration(const struct token *tokens, uint32_t first, uint32_t count,
				   const char *limit)
{
	int32_t depth = 0;
	bool has_value = false;
	bool opens_scope = false;
	uint32_t end = first;

	while (end < count && (end == first || tokens[end].text.data < limit) &&
	       (depth > 0 || tokens[end].kind != TOKEN_DIRECTIVE)) {
		const struct token *const token = &tokens[end++];

		has_value |= depth == 0 && token_in(token, IS(EQUALS) | IS(ENUM));
		opens_scope |= token_in(token, IS(NAMESPACE) | IS(CLASS) | IS(STRUCT)) ||
			       token->kind == TOKEN_STRING;
		if (depth <= 0 && (token_in(token, IS(SEMICOLON)) ||
				   (token_in(token, IS(OPEN_BRACE)) && opens_scope && !has_value) ||
				   (token_in(token, IS(CLOSE_BRACE)) && end == first + 1)))
			break;
		depth += token_in(token, IS(OPEN_PAREN) | IS(OPEN_BRACE)) -
			 token_in(token, IS(CLOSE_PAREN) | IS(CLOSE_BRACE));
	}
	return end;
}

/* A function whose end is not known is cut like declarations. A directive in a body, other than an
 * #if and its like, is also a piece of its own. */
struct pieces pieces_cut(struct source_text *text, bool heeds_lines)
{
	const struct outline *const outline = text_outline(text);
	const struct outline_function *next = outline->functions + 1;
	const struct outline_function *const last = outline->functions + outline->function_count;
	struct lexer lexer = lexer_start(text->bytes);
	VECTOR(struct token) all = { 0 };
	VECTOR(struct piece) pieces = { 0 };
	uint32_t class_depth = 0;

	for (struct token token; lexer_next(&lexer, &token);)
		if (token.kind != TOKEN_COMMENT)
			*vector_push(&all) = token;

	const struct token *const tokens = vector_move_to(text->arena, &all);
	const uint32_t count = (uint32_t)all.count;

	for (uint32_t first = 0, end; first < count; first = end) {
		while (next <= last && text->bytes.data + next->end <= tokens[first].text.data)
			next++;

		const char *const limit =
			text->bytes.data + (next <= last ? next->start : text->bytes.size);
		struct piece piece = { PIECE_DECLARATION, .tokens = tokens + first };

		if (next <= last && tokens[first].text.data >= limit) {
			for (end = first;
			     end < count && tokens[end].text.data < text->bytes.data + next->end;
			     end++)
				if (tokens[end].kind == TOKEN_DIRECTIVE &&
				    !span_is_among(
					    directive_name(&tokens[end]),
					    "if ifdef ifndef elif elifdef elifndef else endif"))
					*vector_push(&pieces) = directive_at(tokens, end, count);
			piece = (struct piece){ PIECE_FUNCTION, next, tokens + first,
						.count = end - first };
		} else if (tokens[first].kind == TOKEN_DIRECTIVE) {
			piece = directive_at(tokens, first, count);
		} else {
			piece.count = end_of_declaration(tokens, first, count, limit) - first;
			piece.is_member = class_depth > 0;
			if (token_in(&piece.tokens[piece.count - 1], IS(OPEN_BRACE)))
				class_depth += class_depth > 0 || piece_has(&piece, piece.count,
									    IS(CLASS) | IS(STRUCT));
			class_depth -= class_depth > 0 && token_in(piece.tokens, IS(CLOSE_BRACE));
		}
		end = first + piece.count;
		*vector_push(&pieces) = piece;
	}
	for (size_t i = 0; i < pieces.count; i++)
		hash_piece(&pieces.items[i], text, heeds_lines);
	return (struct pieces){ vector_move_to(text->arena, &pieces), pieces.count };
}

bool piece_has(const struct piece *piece, uint32_t count, uint64_t symbols)
{
	for (uint32_t i = 0; i < count; i++)
		if (token_in(&piece->tokens[i], symbols))
			return true;
	return false;
}

bool piece_is_constant(const struct piece *function)
{
	bool deduces = false;
	int32_t depth = 0;

	for (const struct token *token = function->tokens;
	     token < function->tokens + function->head_count; token++) {
		if (token_in(token, IS(CONSTEXPR)) || span_find(token->text, SPAN("CONSTEXPR")) ||
		    span_find(token->text, SPAN("CONSTEVAL")))
			return true;
		depth += token_in(token, IS(OPEN_PAREN)) - token_in(token, IS(CLOSE_PAREN));
		if (token_in(token, IS(AUTO)) && (depth == 0 || (token >= function->tokens + 2 &&
								 token_in(token - 2, IS(TYPEOF)))))
			deduces = true;
		else if (depth == 0 && token_in(token, IS(ARROW)))
			deduces = false;
	}
	return deduces;
}

/* The index of the first of the symbols outside parentheses, or the count. */
static uint32_t find_outside(const struct piece *piece, uint64_t symbols)
{
	int32_t depth = 0;
	uint32_t i = 0;

	for (; i < piece->count && (depth > 0 || !token_in(&piece->tokens[i], symbols)); i++)
		depth += token_in(&piece->tokens[i], IS(OPEN_PAREN)) -
			 token_in(&piece->tokens[i], IS(CLOSE_PAREN));
	return i;
}

/* In C++, `Type name(word);` may as well make an object. */
static bool is_prototype(const struct piece *piece, bool is_plain_c)
{
	const uint32_t open = find_outside(piece, IS(OPEN_PAREN) | IS(EQUALS));
	const struct token *const inner = &piece->tokens[smaller_of(open + 1, piece->count - 1)];

	return open >= 2 && open + 2 < piece->count &&
	       find_outside(piece, IS(EQUALS)) == piece->count && token_in(inner - 2, IS(NAME)) &&
	       !looks_like_macro(inner[-2].text) &&
	       !piece_has(piece, piece->count, IS(ATTRIBUTE)) &&
	       (token_in(inner, IS(CLOSE_PAREN) | IS(TYPE) | IS(CONST) | IS(STRUCT)) ||
		(is_plain_c && inner->kind == TOKEN_WORD));
}

bool piece_is_private(const struct piece *piece, bool is_plain_c)
{
	const struct token *const first = piece->tokens;
	const struct token *const last = first + piece->count - 1;
	const uint32_t value = find_outside(piece, IS(EQUALS) | IS(OPEN_PAREN) | IS(OPEN_BRACE));

	if (piece->kind == PIECE_FUNCTION)
		return true;
	if (piece->kind != PIECE_DECLARATION)
		return !span_equal(directive_name(first), SPAN("include")) ||
		       (piece->count > 1 &&
			(last->text.data[0] == '<' || span_find(last->text, SPAN(".h"))));
	if (token_in(first, IS(DECLARES)))
		return !span_equal(first->text, SPAN("extern")) ||
		       find_outside(piece, IS(EQUALS) | IS(OPEN_BRACE)) == piece->count;
	if (piece->count == 1 && token_in(first, IS(SEMICOLON) | IS(CLOSE_BRACE)))
		return true;
	if (token_in(last, IS(OPEN_BRACE)))
		return !piece_has(piece, piece->count, IS(NAMESPACE));
	if (token_in(first, IS(ENUM)) && piece->count > 2 && token_in(last - 1, IS(CLOSE_BRACE)))
		return true;
	if (piece->is_member && !piece_has(piece, value, IS(STATIC)))
		return true;
	if (is_prototype(piece, is_plain_c) ||
	    (piece_has(piece, value, IS(CONSTEXPR)) && !piece->is_member))
		return true;
	return piece_has(piece, value, IS(STATIC)) && !piece->is_member &&
	       !piece_has(piece, piece->count, IS(ATTRIBUTE)) &&
	       (is_plain_c ||
		(piece_has(piece, value, IS(TYPE)) &&
		 !piece_has(piece, piece->count, IS(OPEN_PAREN) | IS(LESS) | IS(ALLOCATION))));
}
