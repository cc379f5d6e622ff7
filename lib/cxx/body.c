#include "cxx/body.h"

#include "base/vector.h"

enum { DEEPEST = 200 };

#define OPENERS (IS(OPEN_PAREN) | IS(OPEN_SQUARE) | IS(OPEN_BRACE))
#define CLOSERS (IS(CLOSE_PAREN) | IS(CLOSE_SQUARE) | IS(CLOSE_BRACE))
#define CONTROL (IS(IF) | IS(ELSE) | IS(LOOP) | IS(DO) | IS(SWITCH) | IS(TRY) | IS(CASE))
#define JUMPS (IS(RETURN) | IS(CO_RETURN) | IS(BREAK) | IS(GOTO))

struct parser {
	VECTOR(struct token) tokens;
	VECTOR(struct node) nodes;
	uint32_t *partners;
	uint32_t *owners;
	bool *holds_statements; /* by token, for an opening brace */
	uint32_t at;
	uint32_t depth;
	bool is_too_deep;
};

/* A node whose children are being read. */
struct family {
	uint32_t parent;
	uint32_t latest;
};

static bool is_at(const struct parser *parser, uint32_t ahead, uint64_t symbols)
{
	return parser->at + ahead < parser->tokens.count &&
	       token_in(&parser->tokens.items[parser->at + ahead], symbols);
}

static bool pair_brackets(struct parser *parser, struct arena *arena)
{
	const struct token *const tokens = parser->tokens.items;
	uint32_t *const open = arena_array(arena, uint32_t, parser->tokens.count);
	size_t depth = 0;

	for (uint32_t i = 0; i < parser->tokens.count; i++) {
		parser->partners[i] = i;
		if (token_in(&tokens[i], OPENERS)) {
			open[depth++] = i;
		} else if (token_in(&tokens[i], CLOSERS)) {
			/* Each closer's symbol follows that of its opener. */
			if (depth == 0 || tokens[open[depth - 1]].symbol + 1 != tokens[i].symbol)
				return false;
			parser->partners[i] = open[--depth];
			parser->partners[open[depth]] = i;
		} else if (depth > 0 && token_in(&tokens[i], IS(SEMICOLON) | CONTROL)) {
			parser->holds_statements[open[depth - 1]] = true;
		}
	}
	return depth == 0;
}

static uint32_t begin_node(struct parser *parser, struct family *family, enum node_kind kind)
{
	*vector_push(&parser->nodes) = (struct node){ kind, family->parent, family->latest,
						      .first = parser->at, .head_end = parser->at };
	return family->latest = (uint32_t)parser->nodes.count - 1;
}

static void end_node(struct parser *parser, uint32_t node)
{
	parser->nodes.items[node].end_node = (uint32_t)parser->nodes.count;
	parser->nodes.items[node].end = parser->at;
}

static void take(struct parser *parser, uint32_t node)
{
	parser->owners[parser->at++] = node;
}

// NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it
static void read_statement(struct parser *parser, struct family *family, uint32_t end);

static void read_block(struct parser *parser, struct family *family, enum node_kind kind)
{
	const uint32_t end = parser->partners[parser->at];
	struct family own = { begin_node(parser, family, kind), 0 };

	take(parser, own.parent);
	while (parser->at < end)
		read_statement(parser, &own, end);
	take(parser, own.parent);
	end_node(parser, own.parent);
}

/* Takes one token, or all up to the bracket that closes it. */
static void read_group(struct parser *parser, struct family *family)
{
	for (const uint32_t last = (uint32_t)larger_of(parser->at, parser->partners[parser->at]);
	     parser->at <= last;) {
		if (is_at(parser, 0, IS(OPEN_BRACE)) && parser->holds_statements[parser->at])
			read_block(parser, family, NODE_INNER);
		else
			take(parser, family->parent);
	}
}

/* The statement before a keyword may be a macro that needs no semicolon, and so may a method of a
 * local class. */
static void read_simple(struct parser *parser, struct family *own, uint32_t end)
{
	for (bool is_over = false; !is_over && parser->at < end;) {
		const bool is_block =
			is_at(parser, 0, IS(OPEN_BRACE)) && parser->holds_statements[parser->at] &&
			!token_in(&parser->tokens.items[parser->nodes.items[own->parent].first],
				  IS(STRUCT) | IS(CLASS));

		is_over = is_at(parser, 0, IS(SEMICOLON));
		read_group(parser, own);
		is_over |= is_at(parser, 0, CONTROL | JUMPS) ||
			   (is_block && parser->tokens.items[parser->at].kind == TOKEN_WORD);
	}
}

/* The tokens up to a label's colon, or 0 if no label begins here. */
static uint32_t label_size(const struct parser *parser, uint32_t end)
{
	uint32_t at = parser->at + 1;

	if (is_at(parser, 0, IS(CASE))) {
		for (uint32_t choices = 0;
		     at < end && !token_in(&parser->tokens.items[at], IS(SEMICOLON));
		     at = (uint32_t)larger_of(at, parser->partners[at]) + 1) {
			choices += token_in(&parser->tokens.items[at], IS(QUESTION));
			if (token_in(&parser->tokens.items[at], IS(COLON)) && choices-- == 0)
				break;
		}
	} else if (is_at(parser, 0, IS(NAME)) && is_at(parser, 1, IS(OPEN_PAREN))) {
		at = parser->partners[at] + 1;
	}
	return at < end && token_in(&parser->tokens.items[at], IS(COLON)) &&
			       is_at(parser, 0, IS(CASE) | IS(DEFAULT) | IS(NAME) | IS(ACCESS))
		       ? at + 1 - parser->at
		       : 0;
}

static bool is_led_by_macro(const struct parser *parser)
{
	if (!is_at(parser, 0, IS(NAME)))
		return false;
	if (!is_at(parser, 1, IS(OPEN_PAREN)))
		return is_at(parser, 1, IS(OPEN_BRACE)) && parser->holds_statements[parser->at + 1];

	const struct token *const next =
		&parser->tokens.items[parser->partners[parser->at + 1] + 1];

	return token_in(next, IS(OPEN_BRACE)) ||
	       (next->kind == TOKEN_WORD &&
		!token_in(next, IS(LOGICAL) | IS(CASE) | IS(DEFAULT) | IS(ELSE)));
}

static enum node_kind kind_at(const struct parser *parser, uint32_t end)
{
	if (label_size(parser, end) > 0)
		return is_at(parser, 0, IS(CASE) | IS(DEFAULT)) ? NODE_CASE : NODE_LABEL;
	if (is_at(parser, 0, IS(IF)))
		return NODE_IF;
	if (is_at(parser, 0, IS(LOOP)))
		return NODE_LOOP;
	if (is_at(parser, 0, IS(SWITCH)))
		return NODE_SWITCH;
	if (is_at(parser, 0, IS(DO) | IS(TRY)))
		return NODE_BLOCK;
	if (is_at(parser, 0, IS(CATCH) | IS(ELSE)) || is_led_by_macro(parser))
		return NODE_LED;
	return is_at(parser, 0, JUMPS | IS(THROW)) ? NODE_JUMP : NODE_SIMPLE;
}

/* The keyword or macro, and its parentheses. */
static void read_head(struct parser *parser, struct family *own, uint32_t end)
{
	const bool has_list = !is_at(parser, 0, IS(DO) | IS(TRY) | IS(ELSE));

	take(parser, own->parent);
	if (parser->at < end && is_at(parser, 0, IS(CONSTEXPR) | IS(CO_AWAIT)))
		take(parser, own->parent);
	if (has_list && parser->at < end && is_at(parser, 0, IS(OPEN_PAREN)))
		read_group(parser, own);
	parser->nodes.items[own->parent].head_end = parser->at;
}

static void read_do_test(struct parser *parser, struct family *family, uint32_t end)
{
	struct family own = { begin_node(parser, family, NODE_DO_TEST), 0 };

	read_head(parser, &own, end);
	if (parser->at < end && is_at(parser, 0, IS(SEMICOLON)))
		take(parser, own.parent);
	end_node(parser, own.parent);
}

/* A body may begin with labels or attributes. */
static void read_body(struct parser *parser, struct family *own, uint32_t end)
{
	while (parser->at < end && is_at(parser, 0, IS(OPEN_SQUARE)) &&
	       is_at(parser, 1, IS(OPEN_SQUARE)))
		read_group(parser, own);
	for (bool is_label = true; is_label && parser->at < end;) {
		is_label = label_size(parser, end) > 0;
		read_statement(parser, own, end);
	}
}

/* A chain of `else if` can be long, so it is read in a loop. */
static void read_if(struct parser *parser, struct family own, uint32_t end)
{
	const uint32_t first = own.parent;

	for (;;) {
		read_head(parser, &own, end);
		read_body(parser, &own, end);
		if (parser->at == end || !is_at(parser, 0, IS(ELSE)))
			break;
		take(parser, own.parent);
		if (parser->at == end || !is_at(parser, 0, IS(IF))) {
			read_body(parser, &own, end);
			break;
		}
		own = (struct family){ begin_node(parser, &own, NODE_IF), 0 };
	}
	for (uint32_t node = own.parent; node != first; node = parser->nodes.items[node].parent)
		end_node(parser, node);
}

static void read_statement(struct parser *parser, struct family *family, uint32_t end)
{
	if (parser->depth == DEEPEST) {
		parser->is_too_deep = true;
		parser->at = end;
		return;
	}
	parser->depth++;
	if (is_at(parser, 0, IS(OPEN_BRACE))) {
		read_block(parser, family, NODE_BLOCK);
		parser->depth--;
		return;
	}

	const enum node_kind kind = kind_at(parser, end);
	const bool is_do = is_at(parser, 0, IS(DO));
	struct family own = { begin_node(parser, family, kind), 0 };

	if (kind == NODE_LABEL || kind == NODE_CASE) {
		for (uint32_t left = label_size(parser, end); left > 0; left--)
			take(parser, own.parent);
	} else if (kind == NODE_SIMPLE || kind == NODE_JUMP) {
		read_simple(parser, &own, end);
	} else if (kind == NODE_IF) {
		read_if(parser, own, end);
	} else {
		read_head(parser, &own, end);
		read_body(parser, &own, end);
	}
	if (is_do && parser->at < end && is_at(parser, 0, IS(LOOP)))
		read_do_test(parser, &own, end);
	if (kind >= NODE_SIMPLE && kind <= NODE_CASE)
		parser->nodes.items[own.parent].head_end = parser->at;
	end_node(parser, own.parent);
	parser->depth--;
}
// NOLINTEND(misc-no-recursion)

static void read_root(struct parser *parser, uint32_t end)
{
	struct family root = { 0, 0 };

	begin_node(parser, &root, NODE_BLOCK);
	if (is_at(parser, 0, IS(COLON)) &&
	    token_in(&parser->tokens.items[end - 1], IS(CLOSE_BRACE))) {
		struct family own = { begin_node(parser, &root, NODE_SIMPLE), 0 };

		while (parser->at < parser->partners[end - 1])
			read_group(parser, &own);
		parser->nodes.items[own.parent].head_end = parser->at;
		end_node(parser, own.parent);
	}
	while (parser->at < end)
		read_statement(parser, &root, end);
	end_node(parser, 0);
}

bool body_read(struct body *body, struct span text, uint32_t line,
	       bool (*skips)(const void *context, uint32_t line), const void *context,
	       struct arena *arena)
{
	struct parser parser = { 0 };
	struct lexer lexer = lexer_start(text);

	lexer.line = line;
	for (struct token token; lexer_next(&lexer, &token);)
		if (token.kind != TOKEN_COMMENT && !token.in_directive &&
		    !(skips && skips(context, token.line)))
			*vector_push(&parser.tokens) = token;

	const uint32_t count = (uint32_t)parser.tokens.count;

	*vector_push(&parser.tokens) = (struct token){
		{ lexer.end, 0 }, lexer.line, lexer.line, .kind = TOKEN_PUNCTUATOR
	};
	parser.partners = arena_array(arena, uint32_t, count + 1);
	parser.owners = arena_zeroed(arena, uint32_t, count + 1);
	parser.holds_statements = arena_zeroed(arena, bool, count + 1);

	const bool is_paired = pair_brackets(&parser, arena);

	if (is_paired)
		read_root(&parser, count);
	*body = (struct body){
		vector_move_to(arena, &parser.tokens), parser.partners, parser.owners,
		vector_move_to(arena, &parser.nodes),  count,           (uint32_t)parser.nodes.count
	};
	return is_paired && !parser.is_too_deep;
}

uint32_t body_of_node(const struct body *body, uint32_t node)
{
	for (uint32_t i = node + 1; i < body->nodes[node].end_node; i = body->nodes[i].end_node)
		if (body->nodes[i].first >= body->nodes[node].head_end)
			return i;
	return 0;
}

uint32_t body_of_else(const struct body *body, uint32_t node)
{
	for (uint32_t i = node + 1; i < body->nodes[node].end_node; i = body->nodes[i].end_node)
		if (token_in(&body->tokens[body->nodes[i].first - 1], IS(ELSE)))
			return i;
	return 0;
}
