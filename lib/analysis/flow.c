#include "analysis/flow.h"

enum state { STATE_UNKNOWN, STATE_MISSED, STATE_HIT };

#define NO_NODE UINT32_MAX

/* What a node holds, with all below it. */
enum holding { HOLDS_CALL = 1, HOLDS_JUMP = 2, HOLDS_BREAK = 4, HOLDS_LABEL = 8, HOLDS_CASE = 16 };

struct flow {
	const struct body *body;
	const struct source *sum;
	bool is_plain_c;
	uint8_t *holdings;  /* by node */
	uint8_t *states;    /* by node; of its head */
	bool *took_all;     /* by node: it has a test for each operand that may be skipped, and each
			       went both ways */
	uint32_t *operands; /* by token: the first of the innermost operand that may be skipped, or
			       0 */
	uint8_t *operand_states; /* by that token */
};

static const struct token *token_at(const struct flow *flow, uint32_t index)
{
	return &flow->body->tokens[index];
}

static bool is_handler(const struct flow *flow, uint32_t node)
{
	return flow->body->nodes[node].kind == NODE_LED &&
	       token_in(token_at(flow, flow->body->nodes[node].first), IS(CATCH));
}

static void find_holdings(const struct flow *flow)
{
	const struct body *const body = flow->body;

	for (uint32_t i = 0; i < body->token_count; i++)
		flow->holdings[body->owners[i]] |=
			(body_has_call_at(body, i) ? HOLDS_CALL : 0) |
			(token_in(token_at(flow, i), IS(BREAK)) ? HOLDS_BREAK : 0) |
			(token_in(token_at(flow, i),
				  IS(RETURN) | IS(CO_RETURN) | IS(GOTO) | IS(THROW))
				 ? HOLDS_JUMP
				 : 0);
	for (uint32_t i = body->node_count; i-- > 1;) {
		const struct node *const node = &body->nodes[i];
		uint8_t *const own = &flow->holdings[i];

		*own |= node->kind == NODE_LABEL  ? HOLDS_LABEL
			: node->kind == NODE_CASE ? HOLDS_CASE
						  : 0;

		/* What looks like an endless loop goes on only by a break. */
		if (node->kind == NODE_LOOP && node->head_end - node->first <= 5 &&
		    !(*own & HOLDS_BREAK))
			*own |= HOLDS_JUMP;
		if (node->kind == NODE_LOOP)
			*own &= (uint8_t)~HOLDS_BREAK;
		if (node->kind == NODE_SWITCH)
			*own &= (uint8_t)~HOLDS_CASE;
		if (node->kind != NODE_INNER)
			flow->holdings[is_handler(flow, i) && node->previous ? node->previous
									     : node->parent] |=
				*own;
	}
}

/* The node that control must pass to reach this one. A macro that leads a block may be a label. */
static uint32_t way_to(const struct flow *flow, uint32_t index)
{
	const struct node *const nodes = flow->body->nodes;
	const struct node *const node = &nodes[index];
	const enum node_kind around = nodes[node->parent].kind;

	if (index == 0 || node->kind == NODE_LABEL)
		return NO_NODE;
	if (node->kind == NODE_CASE || node->kind == NODE_LED || node->previous == 0 ||
	    (around > NODE_INNER && nodes[node->previous].kind != NODE_LABEL &&
	     nodes[node->previous].kind != NODE_CASE))
		return node->parent;

	uint32_t previous = node->previous;

	while (is_handler(flow, previous) && nodes[previous].previous)
		previous = nodes[previous].previous;

	const enum node_kind before = nodes[previous].kind;
	const bool is_label = before == NODE_LABEL || before == NODE_CASE;

	return before == NODE_JUMP ||
			       (!is_label && flow->holdings[previous] & (HOLDS_LABEL | HOLDS_CASE))
		       ? NO_NODE
		       : previous;
}

/* Whether control goes on from way_to() to this node, unless a call never returns. */
static bool follows(const struct flow *flow, uint32_t index, uint32_t way)
{
	const struct node *const nodes = flow->body->nodes;
	const enum node_kind kind = nodes[index].kind;

	if (kind == NODE_CASE || kind == NODE_LED || kind == NODE_INNER)
		return false;
	if (way == nodes[index].parent)
		return nodes[way].kind <= NODE_INNER ||
		       (kind == NODE_BLOCK && is_handler(flow, way));
	return !(flow->holdings[way] & (HOLDS_JUMP | HOLDS_BREAK));
}

static bool is_structure(const struct flow *flow, uint32_t index)
{
	const struct token *const token = token_at(flow, index);

	return flow->body->nodes[flow->body->owners[index]].kind <= NODE_INNER ||
	       token_in(token, IS(ELSE));
}

/* A statement in a macro's arguments makes all of those an operand. */
static bool holds_statement(const struct flow *flow, uint32_t open)
{
	for (uint32_t i = open + 1; i < flow->body->partners[open];
	     i = (uint32_t)larger_of(i, flow->body->partners[i]) + 1)
		if (token_in(token_at(flow, i),
			     IS(SEMICOLON) | IS(RETURN) | IS(BREAK) | IS(GOTO) | IS(THROW)))
			return true;
	return false;
}

/* Returns how many tests the operands need, by node. The third part of a `for` may be skipped too.
 */
static uint32_t *find_operands(const struct flow *flow, struct arena *arena)
{
	const struct body *const body = flow->body;
	uint32_t *const tests = arena_zeroed(arena, uint32_t, body->node_count);
	uint32_t *const bases = arena_zeroed(arena, uint32_t, body->token_count + 1); /* by depth */
	uint32_t depth = 0;
	uint32_t operand = 0;
	uint32_t loop = 0; /* the latest whose first semicolon was seen */

	for (uint32_t i = 0; i < body->token_count; i++) {
		const struct token *const token = token_at(flow, i);
		const struct node *const node = &body->nodes[body->owners[i]];

		if (i == node->first && node->kind != NODE_INNER)
			operand = 0;
		if (body->partners[i] < i)
			operand = flow->operands[body->partners[i]];
		depth -= body->partners[i] < i;
		if (token_in(token, IS(COMMA)))
			operand = bases[depth];
		if (token_in(token, IS(LOGICAL) | IS(QUESTION)) ||
		    (token_in(token, IS(COLON)) && operand != 0))
			operand = i;
		flow->operands[i] = operand;
		tests[body->owners[i]] += token_in(token, IS(LOGICAL) | IS(QUESTION));
		if (token_in(token, IS(SEMICOLON)) && node->kind == NODE_LOOP) {
			operand = bases[depth] = loop == body->owners[i] ? i : 0;
			loop = body->owners[i];
		}
		if (body->partners[i] <= i)
			continue;
		if (i > 0 && body_has_call_at(body, i - 1) && holds_statement(flow, i)) {
			operand = i;
			tests[body->owners[i]] = UINT32_MAX / 2;
		}
		bases[++depth] =
			token_in(token, IS(OPEN_BRACE)) && node->kind <= NODE_INNER ? 0 : operand;
	}
	return tests;
}

static void note(uint8_t *state, enum state seen)
{
	*state = (uint8_t)larger_of(*state, seen);
}

/* A hit on a line speaks only for what comes first on it. A record on a closing brace is of
 * clean-up, or of a return. */
static void read_records(const struct flow *flow, uint32_t *tests)
{
	const struct body *const body = flow->body;
	const struct block_list *const blocks = &flow->sum->blocks[BLOCK_BRANCHES];
	bool *const has_miss = flow->took_all;

	for (uint32_t first = 0, end; first < body->token_count; first = end) {
		const uint32_t number = token_at(flow, first)->line;
		const struct line *const line = source_line(flow->sum, number);

		for (end = first; end < body->token_count && token_at(flow, end)->line == number;)
			end++;
		while (first < end && is_structure(flow, first) &&
		       !token_in(token_at(flow, first), IS(OPEN_BRACE)))
			first++;
		if (!line || first == end)
			continue;

		const uint32_t owner = body->owners[first];
		const uint32_t operand = flow->operands[first];
		bool is_one_operand = true;

		note(&flow->states[owner], line->count > 0 ? STATE_HIT : STATE_MISSED);
		for (uint32_t i = first; i < end; i++)
			is_one_operand &= flow->operands[i] == operand ||
					  token_at(flow, i)->kind == TOKEN_PUNCTUATOR;
		if (is_one_operand)
			note(&flow->operand_states[operand],
			     line->count > 0 ? STATE_HIT : STATE_MISSED);
		for (size_t i = block_list_find(blocks, number);
		     i < blocks->count && blocks->items[i].line == number; i++) {
			const struct ratio taken = branch_block_ratio(&blocks->items[i]);

			has_miss[owner] |= ratio_missed(taken) > 0;
			tests[owner] -= (uint32_t)smaller_of(tests[owner], taken.found / 2);
		}
	}
	for (uint32_t i = 0; i < body->node_count; i++)
		flow->took_all[i] = !has_miss[i] && tests[i] == 0;
}

/* GCC joins a case that has no code with the end of its switch, so the label's record counts all
 * that leaves the switch. It says nothing of the statements below it. */
static void doubt_empty_cases(const struct flow *flow)
{
	const struct node *const nodes = flow->body->nodes;
	uint32_t next_code = NO_NODE; /* the nearest later node with a record or a jump */

	for (uint32_t i = flow->body->node_count; i-- > 1;) {
		const struct node *const block = &nodes[nodes[i].parent];

		if (nodes[i].kind == NODE_CASE && flow->states[i] == STATE_HIT &&
		    nodes[block->parent].kind == NODE_SWITCH && next_code >= block->end_node)
			flow->states[i] = STATE_UNKNOWN;
		if (flow->states[i] || flow->holdings[i] & (HOLDS_JUMP | HOLDS_BREAK))
			next_code = i;
	}
}

/* A compiler drops what follows a call that never returns. Only a jump is likely to stand there. */
static bool may_be_dead(const struct flow *flow, uint32_t index, uint32_t way)
{
	const struct node *const node = &flow->body->nodes[index];

	return way != node->parent && flow->holdings[way] & HOLDS_CALL && node->kind == NODE_JUMP;
}

static void spread_states(const struct flow *flow)
{
	const struct node *const nodes = flow->body->nodes;
	uint8_t *const states = flow->states;

	for (uint32_t i = flow->body->node_count; i-- > 1;) {
		const uint32_t way = way_to(flow, i);
		const uint32_t previous = nodes[i].previous;
		const bool is_label = nodes[i].kind == NODE_LABEL || nodes[i].kind == NODE_CASE;

		if (way != NO_NODE && !states[way] &&
		    (states[i] == STATE_HIT || follows(flow, i, way)))
			states[way] = states[i];
		if (is_label && previous && !states[previous] && nodes[previous].kind == NODE_CASE)
			states[previous] = states[i];
		if (nodes[nodes[i].parent].kind == NODE_LED && !states[nodes[i].parent] &&
		    nodes[i].kind == NODE_BLOCK)
			states[nodes[i].parent] = states[i];
	}
	for (uint32_t i = 1; i < flow->body->node_count; i++) {
		const uint32_t way = way_to(flow, i);

		if (way != NO_NODE && !states[i] &&
		    (states[way] == STATE_MISSED ||
		     (follows(flow, i, way) && !may_be_dead(flow, i, way))))
			states[i] = states[way];
	}
}

/* A type, a prototype, an assertion for the compiler, or a constant table. */
static bool is_declaration(const struct flow *flow, const struct node *node)
{
	const struct token *const first = token_at(flow, node->first);
	bool has_value = false;
	bool has_braces = false;

	if (node->kind == NODE_DO_TEST)
		return node->head_end - node->first == 4 && span_is_among(first[2].text, "0 false");
	if (node->kind != NODE_SIMPLE)
		return node->kind == NODE_LABEL && token_in(first, IS(ACCESS));
	for (uint32_t i = node->first; i < node->end;
	     i = (uint32_t)larger_of(i, flow->body->partners[i]) + 1) {
		has_value |= token_in(token_at(flow, i), IS(EQUALS));
		has_braces |= token_in(token_at(flow, i), IS(OPEN_BRACE));
	}
	if (token_in(first, IS(STATIC)))
		return flow->is_plain_c || !(flow->holdings[node - flow->body->nodes] & HOLDS_CALL);
	return token_in(first, IS(DECLARES) | IS(CONSTEXPR) | IS(SEMICOLON)) ||
	       (token_in(first, IS(STRUCT) | IS(CLASS) | IS(ENUM)) && has_braces && !has_value);
}

/* A variable with no value and no constructor, or what only quiets a warning. */
static bool needs_no_code(const struct flow *flow, const struct node *node)
{
	const struct token *const first = token_at(flow, node->first);

	if (node->kind != NODE_SIMPLE || flow->holdings[node - flow->body->nodes] & HOLDS_CALL)
		return false;
	for (uint32_t i = node->first; i < node->end; i++)
		if (token_in(token_at(flow, i),
			     IS(EQUALS) | IS(ASSIGN) | IS(CHANGE) | IS(OPEN_BRACE)))
			return false;
	return token_in(first, IS(TYPE) | IS(ATTRIBUTE) | IS(OPEN_SQUARE)) ||
	       token_in(first + 1, IS(TYPE)) || (flow->is_plain_c && node->end - node->first > 2);
}

static enum account account_of_token(const struct flow *flow, uint32_t index)
{
	const uint32_t owner = flow->body->owners[index];
	const struct node *const node = &flow->body->nodes[owner];
	const uint32_t operand = flow->operands[index];
	enum state state = flow->states[owner];

	if (is_declaration(flow, node))
		return ACCOUNT_NOT_CODE;
	if (state == STATE_HIT && operand != 0 && !flow->took_all[owner])
		state = flow->operand_states[operand];
	if (state == STATE_UNKNOWN)
		return needs_no_code(flow, node) ? ACCOUNT_NOT_CODE : ACCOUNT_UNMEASURED;
	return state == STATE_HIT ? ACCOUNT_HIT : ACCOUNT_MISSED;
}

void flow_account(const struct body *body, const struct source *sum, const struct line *entry,
		  bool is_plain_c, uint8_t *accounts, struct arena *arena)
{
	const struct flow flow = {
		body,
		sum,
		is_plain_c,
		.holdings = arena_zeroed(arena, uint8_t, body->node_count),
		.states = arena_zeroed(arena, uint8_t, body->node_count),
		.took_all = arena_zeroed(arena, bool, body->node_count),
		.operands = arena_zeroed(arena, uint32_t, body->token_count + 1),
		.operand_states = arena_zeroed(arena, uint8_t, body->token_count + 1),
	};
	uint32_t done = 0;
	uint32_t judged = UINT32_MAX;
	enum account account = ACCOUNT_NOT_CODE;

	find_holdings(&flow);
	read_records(&flow, find_operands(&flow, arena));
	if (entry)
		flow.states[0] = entry->count > 0 ? STATE_HIT : STATE_MISSED;
	doubt_empty_cases(&flow);
	spread_states(&flow);
	for (uint32_t i = 0; i < body->token_count; i++) {
		const struct token *const token = &body->tokens[i];

		if (token->last_line <= done || token->kind == TOKEN_PUNCTUATOR ||
		    is_structure(&flow, i))
			continue;

		/* A long table is judged once. */
		if (judged == UINT32_MAX || body->owners[judged] != body->owners[i] ||
		    flow.operands[judged] != flow.operands[i])
			account = account_of_token(&flow, judged = i);
		for (uint32_t line = (uint32_t)larger_of(token->line, done + 1);
		     line <= token->last_line; line++)
			accounts[line] = (uint8_t)account;
		done = token->last_line;
	}
}
