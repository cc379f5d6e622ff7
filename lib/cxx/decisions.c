#include "cxx/decisions.h"

enum { DEEPEST = 64, LONGEST_ARGUMENTS = 200 };

#define OPENERS (IS(OPEN_PAREN) | IS(OPEN_SQUARE) | IS(OPEN_BRACE))
#define ASSIGNMENTS (IS(EQUALS) | IS(ASSIGN))

struct reader {
	struct decisions *out;
	const struct body *body;
	uint32_t node;
	uint32_t depth;
	bool may_hide; /* the statement, anywhere */
};

static const struct token *at(const struct reader *reader, uint32_t index)
{
	return &reader->body->tokens[index];
}

static bool is(const struct reader *reader, uint32_t index, uint64_t symbols)
{
	return token_in(at(reader, index), symbols);
}

static bool is_not(const struct reader *reader, uint32_t index)
{
	return span_equal(at(reader, index)->text, SPAN("!")) ||
	       span_equal(at(reader, index)->text, SPAN("not"));
}

/* Returns the `>` that ends the template arguments at `open`, or `open` if it is a comparison. */
static uint32_t end_of_arguments(const struct reader *reader, uint32_t open, uint32_t end)
{
	int32_t depth = 0;

	if (reader->out->is_plain_c || open == 0 ||
	    !is(reader, open - 1, IS(NAME) | IS(KEYWORD) | IS(RTTI)))
		return open;
	for (uint32_t i = open; i < smaller_of(end, open + LONGEST_ARGUMENTS);
	     i = (uint32_t)larger_of(i, reader->body->partners[i]) + 1) {
		if (is(reader, i, IS(SEMICOLON) | IS(QUESTION) | ASSIGNMENTS) ||
		    (is(reader, i, IS(LOGICAL)) &&
		     !is(reader, i + 1, IS(GREATER) | IS(TWO_GREATER) | IS(COMMA))))
			break;
		depth += is(reader, i, IS(LESS)) - is(reader, i, IS(GREATER)) -
			 2 * is(reader, i, IS(TWO_GREATER));
		if (depth <= 0)
			return depth == 0 ? i : open;
	}
	return open;
}

/* Returns the closing brace of the lambda that begins at `open`, or `open` if none does. */
static uint32_t end_of_lambda(const struct reader *reader, uint32_t open, uint32_t end)
{
	if (reader->out->is_plain_c || is(reader, open + 1, IS(OPEN_SQUARE)) ||
	    (open > 0 && (is(reader, open - 1,
			     IS(NAME) | IS(TYPE) | IS(ALLOCATION) | IS(CLOSE_PAREN) |
				     IS(CLOSE_SQUARE) | IS(GREATER)) ||
			  at(reader, open - 1)->kind == TOKEN_STRING)))
		return open;
	for (uint32_t i = reader->body->partners[open] + 1;
	     i < end && !is(reader, i, ASSIGNMENTS | IS(COLON) | IS(SEMICOLON));
	     i = (uint32_t)larger_of(i, reader->body->partners[i]) + 1)
		if (is(reader, i, IS(OPEN_BRACE)))
			return reader->body->partners[i];
	return open;
}

/* The last token of what begins at `index` and is never evaluated here; or else `index`. */
static uint32_t end_of_unevaluated(const struct reader *reader, uint32_t index, uint32_t end)
{
	const struct token *const token = at(reader, index);

	if (token_in(token, IS(LESS)))
		return end_of_arguments(reader, index, end);
	if (token_in(token, IS(OPEN_SQUARE)))
		return end_of_lambda(reader, index, end);
	if (reader->body->nodes[reader->body->owners[index]].kind == NODE_INNER &&
	    token_in(token, IS(OPEN_BRACE)) &&
	    is_own_function(reader->body, reader->body->owners[index]))
		return reader->body->partners[index];
	if (token->kind == TOKEN_WORD && is(reader, index + 1, IS(OPEN_PAREN)) &&
	    (token_in(token, IS(TYPEOF) | IS(SPECIFIER) | IS(ATTRIBUTE)) ||
	     span_equal(token->text, SPAN("sizeof"))))
		return reader->body->partners[index + 1];
	return index;
}

/* The token after the one at `index`, and after all that it encloses. */
static uint32_t after(const struct reader *reader, uint32_t index, uint32_t end)
{
	return (uint32_t)larger_of(end_of_unevaluated(reader, index, end),
				   reader->body->partners[index]) +
	       1;
}

/* The first of the symbols outside brackets, or the end. */
static uint32_t find(const struct reader *reader, struct token_range range, uint64_t symbols)
{
	while (range.first < range.end && !is(reader, range.first, symbols))
		range.first = after(reader, range.first, range.end);
	return (uint32_t)smaller_of(range.first, range.end);
}

/* The same for `||` or `&&`. The latter also makes references, and takes the address of a label. */
static uint32_t find_logical(const struct reader *reader, struct token_range range, bool wants_or)
{
	for (uint32_t i = range.first;
	     (i = find(reader, (struct token_range){ i, range.end }, IS(LOGICAL))) < range.end;
	     i++) {
		const char first = at(reader, i)->text.data[0];

		if ((first == '|' || first == 'o') == wants_or && i > range.first &&
		    i + 1 < range.end && !is(reader, i - 1, IS(TYPE) | IS(AUTO) | IS(CONST)) &&
		    !span_equal(at(reader, i + 1)->text, SPAN("...")))
			return i;
	}
	return range.end;
}

static bool has_logical(const struct reader *reader, struct token_range range)
{
	return find_logical(reader, range, true) < range.end ||
	       find_logical(reader, range, false) < range.end;
}

static bool is_call(const struct reader *reader, uint32_t index)
{
	return body_has_call_at(reader->body, index) ||
	       (!reader->out->is_plain_c &&
		is(reader, index,
		   IS(ALLOCATION) | IS(RTTI) | IS(STATIC) | IS(THREAD_LOCAL) | IS(CO_AWAIT) |
			   IS(CO_YIELD) | IS(OPEN_BRACE)));
}

static bool may_hide(const struct reader *reader, struct token_range range)
{
	for (uint32_t i = range.first; i < range.end;
	     i = end_of_unevaluated(reader, i, range.end) + 1)
		if (is_call(reader, i))
			return true;
	return false;
}

static bool is_literal(const struct token *token)
{
	return token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING ||
	       token->kind == TOKEN_CHARACTER ||
	       (token->kind == TOKEN_WORD && span_is_among(token->text, "NULL nullptr true false"));
}

/* It has no word that looks like a variable. */
static bool looks_constant(const struct reader *reader, struct token_range range)
{
	for (uint32_t i = range.first; i < range.end;
	     i = end_of_unevaluated(reader, i, range.end) + 1) {
		const struct token *const token = at(reader, i);

		if (token_in(token, IS(ARROW) | IS(DOT)) || span_equal(token->text, SPAN("this")) ||
		    (token_in(token, IS(NAME)) && !is_literal(token) &&
		     (token->text.size == 1 || !looks_like_macro(token->text)) &&
		     !is(reader, i + 1, IS(SCOPE)) &&
		     end_of_unevaluated(reader, i + 1, range.end) == i + 1 &&
		     !(i > range.first && is(reader, i - 1, IS(SCOPE)) &&
		       !is(reader, i + 1, IS(OPEN_PAREN)))))
			return false;
	}
	return true;
}

static struct term *add_term(const struct reader *reader, enum term_kind kind,
			     struct token_range text)
{
	struct decisions *const out = reader->out;

	if (out->term_count == MOST_TERMS) {
		out->is_opaque = true;
		out->term_count--;
	}
	out->may_hide |= kind == TERM_HIDDEN;
	out->terms[out->term_count] =
		(struct term){ kind, text, reader->node, .next = { WAY_OUT, WAY_OUT + 1 } };
	return &out->terms[out->term_count++];
}

static void add_hidden(const struct reader *reader)
{
	const struct decisions *const out = reader->out;

	if (reader->may_hide &&
	    (out->term_count == 0 || out->terms[out->term_count - 1].kind != TERM_HIDDEN ||
	     out->terms[out->term_count - 1].node != reader->node))
		add_term(reader, TERM_HIDDEN, (struct token_range){ 0 });
}

// NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it
static void read_value(struct reader *reader, struct token_range range);

/* Operands are evaluated in no fixed order, so only one may hold decisions. */
static void read_operand(struct reader *reader, struct token_range range, uint32_t count_before)
{
	const uint32_t count = reader->out->count;

	read_value(reader, range);
	reader->out->is_opaque |= count > count_before && reader->out->count > count;
}

/* Reads what stands in the brackets of an expression that is no decision. */
static void read_brackets(struct reader *reader, struct token_range range)
{
	const uint32_t count = reader->out->count;

	for (uint32_t i = range.first; i < range.end; i = after(reader, i, range.end))
		if (is(reader, i, OPENERS) && end_of_unevaluated(reader, i, range.end) == i)
			read_operand(reader,
				     (struct token_range){ i + 1, reader->body->partners[i] },
				     count);
}

/* The variable, if the condition declares one. */
static struct token_range name_of(const struct reader *reader, struct token_range range)
{
	const uint32_t equals = find(reader, range, IS(EQUALS));

	if (equals == range.end || equals < range.first + 2 || !is(reader, equals - 1, IS(NAME)) ||
	    at(reader, range.first)->kind != TOKEN_WORD ||
	    is(reader, equals - 2, IS(DOT) | IS(ARROW) | IS(SCOPE)))
		return range;
	return (struct token_range){ equals - 1, equals };
}

static void add_condition(struct reader *reader, struct token_range range, uint32_t decision)
{
	struct decisions *const out = reader->out;
	const bool statement_may_hide = reader->may_hide;
	const bool hides = reader->may_hide = may_hide(reader, range);

	if (find(reader, range, ASSIGNMENTS | IS(COMMA)) < range.end)
		read_value(reader, range);
	else
		read_brackets(reader, range);
	reader->may_hide = statement_may_hide;

	struct term *const term = add_term(reader, TERM_CONDITION, name_of(reader, range));

	term->decision = decision;
	term->may_hide = hides;
	out->may_hide |= hides;
	out->items[decision].hiding += hides;
	out->has_constant |= looks_constant(reader, range);
	out->items[decision].conditions++;
	out->items[decision].has_negation |=
		out->items[decision].kind == DECISION_LOOP && term->text.first != range.first;
}

static struct token_range without_parentheses(const struct reader *reader, struct token_range range)
{
	while (range.first < range.end && is(reader, range.first, IS(OPEN_PAREN)) &&
	       reader->body->partners[range.first] == range.end - 1)
		range = (struct token_range){ range.first + 1, range.end - 1 };
	return range;
}

static bool is_tree(const struct reader *reader, struct token_range range)
{
	return find(reader, range, ASSIGNMENTS | IS(COMMA) | IS(QUESTION)) == range.end &&
	       has_logical(reader, range);
}

/* Sends the decision's conditions from `first` on to `to[sense]`, in place of its ways out. */
static void redirect(const struct reader *reader, uint32_t decision, uint32_t first,
		     const uint32_t to[2])
{
	for (struct term *term = reader->out->terms + first;
	     term < reader->out->terms + reader->out->term_count; term++) {
		if (term->kind != TERM_CONDITION || term->decision != decision)
			continue;
		for (enum sense sense = SENSE_TRUE; sense <= SENSE_FALSE; sense++)
			if (term->next[sense] >= WAY_OUT)
				term->next[sense] = to[term->next[sense] - WAY_OUT];
		term->is_negated ^= to[SENSE_TRUE] == WAY_OUT + SENSE_FALSE;
	}
}

static void read_tree(struct reader *reader, struct token_range range, uint32_t decision)
{
	struct token_range inner = without_parentheses(reader, range);
	const uint32_t first_term = reader->out->term_count;
	bool is_negated = false;

	for (;
	     inner.first < inner.end && is_not(reader, inner.first) && !has_logical(reader, inner);
	     is_negated = !is_negated)
		inner = without_parentheses(reader,
					    (struct token_range){ inner.first + 1, inner.end });
	reader->out->is_opaque |= ++reader->depth > DEEPEST || inner.first >= inner.end ||
				  (find(reader, inner, IS(QUESTION)) < inner.end &&
				   find(reader, inner, ASSIGNMENTS) == inner.end);
	if (reader->out->is_opaque)
		return;
	if (!is_tree(reader, inner)) {
		add_condition(reader, range, decision);
		reader->depth--;
		return;
	}

	const bool is_or = find_logical(reader, inner, true) < inner.end;

	for (uint32_t end; inner.first < inner.end && !reader->out->is_opaque;
	     inner.first = end + 1) {
		const uint32_t first = reader->out->term_count;
		uint32_t to[2] = { WAY_OUT, WAY_OUT + 1 };

		end = find_logical(reader, inner, is_or);
		read_tree(reader, (struct token_range){ inner.first, end }, decision);
		to[is_or ? SENSE_FALSE : SENSE_TRUE] = reader->out->term_count;
		if (end < inner.end)
			redirect(reader, decision, first, to);
	}
	if (is_negated)
		redirect(reader, decision, first_term, (const uint32_t[]){ WAY_OUT + 1, WAY_OUT });
	reader->out->items[decision].has_negation |= is_negated;
	reader->depth--;
}

static struct decision *add_decision(struct reader *reader, enum decision_kind kind,
				     struct token_range range)
{
	struct decisions *const out = reader->out;

	if (out->count == MOST_TERMS) {
		out->is_opaque = true;
		out->count--;
	}

	const uint32_t number = out->count++;
	struct decision *const decision = &out->items[number];

	*decision = (struct decision){ kind, out->term_count, .text = range,
				       .arm_terms = { NO_TERM, NO_TERM } };
	if (kind == DECISION_RANGE)
		add_condition(reader, range, number);
	else
		read_tree(reader, range, number);
	decision->end_term = out->term_count;
	if (!out->is_plain_c && kind != DECISION_VALUE && decision->conditions > 1)
		add_term(reader, TERM_RETEST, range)->decision = number;
	return decision;
}

/* Whether each name of `part` is in `whole` too, as in `a < b ? a : b`. */
static bool repeats(const struct reader *reader, struct token_range part, struct token_range whole)
{
	bool has_name = false;

	for (uint32_t i = part.first; i < part.end; i++) {
		uint32_t k = whole.first;

		if (!is(reader, i, IS(NAME)) || part.end - part.first > LONGEST_ARGUMENTS)
			continue;
		while (k < whole.end && !span_equal(at(reader, i)->text, at(reader, k)->text))
			k++;
		if (k == whole.end)
			return false;
		has_name = true;
	}
	return has_name;
}

static bool has_word(const struct reader *reader, struct token_range range, const char *words)
{
	for (uint32_t i = range.first; i < range.end; i++)
		if (span_is_among(at(reader, i)->text, words))
			return true;
	return false;
}

static bool is_one_literal(const struct reader *reader, struct token_range range)
{
	range.first += range.end - range.first == 2 &&
		       span_equal(at(reader, range.first)->text, SPAN("-"));
	return range.end - range.first == 1 && is_literal(at(reader, range.first));
}

/* GCC puts a constant or a plain variable last, and takes a negation off the condition. An arm that
 * is a truth value may turn the whole into `&&` or `||`. */
static bool keeps_order(const struct reader *reader, struct token_range condition,
			const struct token_range arms[2])
{
	const bool reads_memory =
		find(reader, arms[0], IS(ARROW) | IS(OPEN_SQUARE)) < arms[0].end &&
		at(reader, arms[0].first)->kind == TOKEN_WORD &&
		find(reader, arms[0], IS(QUESTION)) == arms[0].end;
	const uint32_t size = condition.end - condition.first;

	if (is_not(reader, condition.first) || has_word(reader, condition, "true false") ||
	    (has_word(reader, condition, "==") && has_word(reader, condition, "0")) ||
	    (size == 1 && looks_like_macro(at(reader, condition.first)->text)) ||
	    (body_has_call_at(reader->body, condition.first) &&
	     reader->body->partners[condition.first + 1] == condition.end - 1) ||
	    has_word(reader, arms[0], "true false") || has_word(reader, arms[1], "true false"))
		return false;
	if (!is_one_literal(reader, arms[1]))
		return reads_memory;
	return is_one_literal(reader, arms[0]) || !has_word(reader, arms[1], "1");
}

static uint32_t find_colon(const struct reader *reader, struct token_range range)
{
	for (uint32_t open = 0;
	     (range.first = find(reader, range, IS(QUESTION) | IS(COLON))) < range.end;
	     range.first++)
		if (is(reader, range.first, IS(QUESTION)))
			open++;
		else if (open-- == 0)
			break;
	return range.first;
}

static bool is_simple_arm(const struct reader *reader, struct token_range arm)
{
	return arm.end - arm.first == 1 || looks_constant(reader, arm);
}

static void read_arms(struct reader *reader, struct token_range range, uint32_t question)
{
	struct decisions *const out = reader->out;
	const uint32_t colon = find_colon(reader, (struct token_range){ question + 1, range.end });
	const struct token_range condition =
		without_parentheses(reader, (struct token_range){ range.first, question });

	out->is_opaque |= colon + 1 >= range.end || colon == question + 1;
	if (out->is_opaque)
		return;

	const struct token_range arms[2] = {
		without_parentheses(reader, (struct token_range){ question + 1, colon }),
		without_parentheses(reader, (struct token_range){ colon + 1, range.end })
	};
	struct decision *const decision =
		add_decision(reader, DECISION_ARMS, (struct token_range){ range.first, question });
	const bool statement_may_hide = reader->may_hide;
	const uint32_t count = out->count;

	decision->has_simple_arms =
		is_simple_arm(reader, arms[0]) && is_simple_arm(reader, arms[1]);
	decision->may_vanish = decision->conditions == 1 &&
			       (decision->has_simple_arms || repeats(reader, arms[0], condition) ||
				repeats(reader, arms[1], condition));
	decision->has_string =
		(at(reader, arms[0].first)->kind == TOKEN_STRING ||
		 at(reader, arms[1].first)->kind == TOKEN_STRING) &&
		!span_equal(at(reader, arms[0].first)->text, at(reader, arms[1].first)->text);
	decision->keeps_order = !out->is_opaque && keeps_order(reader, condition, arms);
	reader->may_hide = may_hide(reader, (struct token_range){ question, range.end });
	for (enum sense sense = SENSE_TRUE; sense <= SENSE_FALSE; sense++) {
		const uint32_t first_term = out->term_count;
		const uint32_t first = out->count;

		read_operand(reader, arms[sense], count);
		decision->arms[sense] = arms[sense];
		decision->arm_calls[sense] = may_hide(reader, arms[sense]);
		if (out->count > first && !reader->may_hide && !out->items[first].may_vanish &&
		    out->items[first].first_term == first_term)
			decision->arm_terms[sense] = first_term;
	}
	add_hidden(reader);
	reader->may_hide = statement_may_hide;
}

/* A list of expressions, or of declarators. */
static void read_value(struct reader *reader, struct token_range range)
{
	const uint32_t count = reader->out->count;

	reader->out->is_opaque |= ++reader->depth > DEEPEST;
	for (uint32_t end; range.first < range.end && !reader->out->is_opaque;
	     range.first = end + 1) {
		const uint32_t count_before = reader->out->count;

		range.first +=
			is(reader, range.first,
			   IS(RETURN) | IS(CO_RETURN) | IS(CO_YIELD) | IS(THROW) | IS(COLON));
		end = find(reader, range, IS(COMMA) | IS(SEMICOLON) | IS(QUESTION) | ASSIGNMENTS);

		const uint32_t question = end;

		if (end < range.end && is(reader, end, IS(QUESTION)))
			end = find(reader, (struct token_range){ end, range.end },
				   IS(COMMA) | IS(SEMICOLON));

		const struct token_range part = { range.first, end };

		if (question < end) {
			add_hidden(reader);
			read_arms(reader, part, question);
		} else if (!(end < range.end && is(reader, end, ASSIGNMENTS)) &&
			   has_logical(reader, part)) {
			add_hidden(reader);
			add_decision(reader, DECISION_VALUE, part);
		} else {
			read_brackets(reader, part);
		}
		reader->out->is_opaque |= count_before > count && reader->out->count > count_before;
	}
	reader->depth--;
}
// NOLINTEND(misc-no-recursion)

static void read_statement(struct reader *reader, struct token_range range)
{
	reader->may_hide = may_hide(reader, range) ||
			   (range.end - range.first == 2 && is(reader, range.first, IS(NAME)));
	read_value(reader, range);
	add_hidden(reader);
}

static void read_condition(struct reader *reader, enum decision_kind kind, struct token_range range)
{
	reader->may_hide = false;
	if (range.first < range.end && !is_one_literal(reader, range))
		add_decision(reader, kind, range);
}

static void read_for(struct reader *reader, struct token_range range)
{
	const uint32_t first = find(reader, range, IS(SEMICOLON));
	const struct token_range rest = { first < range.end ? first + 1 : range.first, range.end };
	const uint32_t second = find(reader, rest, IS(SEMICOLON));

	read_statement(reader, (struct token_range){ range.first, rest.first });
	if (second == range.end) {
		const uint32_t colon = find(reader, rest, IS(COLON));

		reader->out->is_opaque |= colon + 1 >= range.end;
		if (!reader->out->is_opaque)
			add_decision(reader, DECISION_RANGE,
				     (struct token_range){ colon + 1, range.end });
		return;
	}
	read_condition(reader, DECISION_LOOP, (struct token_range){ rest.first, second });

	const uint32_t count = reader->out->count;

	read_statement(reader, (struct token_range){ second + 1, range.end });
	reader->out->is_opaque |= reader->out->count > count;
	reader->out->has_late_tests |= reader->may_hide;
}

/* What stands in the parentheses of an `if`, a loop or a `switch`. */
static void read_head(struct reader *reader, const struct node *node, struct token_range range)
{
	if (node->kind == NODE_LOOP && span_equal(at(reader, node->first)->text, SPAN("for"))) {
		read_for(reader, range);
		return;
	}

	const uint32_t semicolon = find(reader, range, IS(SEMICOLON));

	if (semicolon < range.end) {
		read_statement(reader, (struct token_range){ range.first, semicolon });
		range.first = semicolon + 1;
	}
	if (node->kind != NODE_SWITCH) {
		read_condition(reader, node->kind == NODE_IF ? DECISION_IF : DECISION_LOOP, range);
		return;
	}
	read_statement(reader, range);
	add_term(reader, TERM_SWITCH, range);
}

void decisions_start(struct decisions *decisions, const struct body *body, bool is_plain_c)
{
	memset(decisions, 0, offsetof(struct decisions, terms));
	decisions->body = body;
	decisions->is_plain_c = is_plain_c;
}

void decisions_add(struct decisions *decisions, uint32_t index)
{
	const struct body *const body = decisions->body;
	const struct node *const node = &body->nodes[index];
	struct reader reader = { decisions, body, .node = index };

	for (uint32_t i = index + 1; i < node->end_node && body->nodes[i].first < node->head_end;
	     i = body->nodes[i].end_node)
		decisions->is_opaque |= !is_own_function(body, i);
	if (node->kind == NODE_LED)
		reader.may_hide = true;
	if (node->kind == NODE_LED || node->kind <= NODE_INNER || node->kind == NODE_LABEL ||
	    node->kind == NODE_CASE)
		add_hidden(&reader);
	else if (node->kind > NODE_CASE && is(&reader, node->first + 1, IS(OPEN_PAREN)))
		read_head(&reader, node,
			  (struct token_range){ node->first + 2, body->partners[node->first + 1] });
	else if (node->kind >
		 NODE_CASE) /* such as `if constexpr`, which may discard what follows */
		decisions->is_opaque = true;
	else if (!is(&reader, node->first, IS(DECLARES) | IS(CONSTEXPR)))
		read_statement(&reader, (struct token_range){ node->first, node->head_end });
}

void decisions_end(struct decisions *decisions)
{
	if (decisions->has_late_tests)
		add_hidden(&(struct reader){
			decisions, .node = decisions->terms[decisions->term_count - 1].node,
			.may_hide = true });
	decisions->is_opaque |= decisions->may_hide && decisions->has_constant;
}
