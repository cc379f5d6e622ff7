#include "analysis/dealing.h"

enum { MOST_STEPS = 20000, ELSEWHERE = MOST_TESTS };

struct dealer {
	struct tests *tests;
	const struct decisions *decisions;
	uint32_t steps;
	uint32_t readings;
	uint8_t next[MOST_TESTS][2]; /* the test that each of two branches comes to, or ELSEWHERE */
	uint32_t needed[MOST_TERMS + 1]; /* the fewest tests for the terms from each on */

	/* The reading at hand */
	uint8_t firsts[MOST_TERMS + 1]; /* the first test of each term */
	uint8_t senses[MOST_TESTS][2];

	uint8_t agreed_firsts[MOST_TERMS + 1];
};

/* One branch, by which control leaves a term. */
struct way {
	uint32_t test;
	uint32_t branch;
};

static const struct route *route_of(const struct dealer *dealer, struct way way)
{
	return &dealer->tests->items[way.test].branches[way.branch].route;
}

static uint32_t target_of(const struct dealer *dealer, struct way way)
{
	return test_target(&dealer->tests->items[way.test], way.branch);
}

static uint32_t find_next(const struct tests *tests, const struct test *test, uint32_t branch)
{
	const struct route *const route = &test->branches[branch].route;

	for (uint32_t i = 0; i < tests->count; i++)
		if (tests->items[i].number == route->next_test &&
		    tests->items[i].line == line_moved(test->line, route->next_line))
			return i;
	return ELSEWHERE;
}

/* GCC puts the test of a loop after its body, and the lines within a condition are unreliable. */
static void sort_tests(struct tests *tests)
{
	uint32_t ways_in[MOST_TESTS + 1] = { 0 };
	struct test sorted[MOST_TESTS];

	for (const struct test *test = tests->items; test < tests->items + tests->count; test++)
		for (uint32_t k = 0; k < test->count; k++)
			ways_in[find_next(tests, test, k)] +=
				!(test->branches[k].route.traits & ROUTE_GOES_BACK);
	for (uint32_t done = 0; done < tests->count; done++) {
		uint32_t best = 0;

		for (uint32_t i = 1; i < tests->count; i++)
			best = ways_in[i] < ways_in[best] ? i : best;

		const struct test *const test = &tests->items[best];

		sorted[done] = *test;
		ways_in[best] = UINT32_MAX;
		for (uint32_t k = 0; k < test->count; k++)
			ways_in[find_next(tests, test, k)] -=
				!(test->branches[k].route.traits & ROUTE_GOES_BACK);
	}
	memcpy(tests->items, sorted, tests->count * sizeof(*sorted));
}

static uint32_t next_ahead(const struct dealer *dealer, struct way way)
{
	return route_of(dealer, way)->traits & ROUTE_GOES_BACK ? ELSEWHERE
							       : dealer->next[way.test][way.branch];
}

/* How alike the places are that two branches lead to. A jump may get an empty block of its own. */
enum likeness { APART, JOIN_LATER, ON_ONE_LINE, IN_ONE_BLOCK };

static enum likeness likeness_of(const struct dealer *dealer, struct way a, struct way b)
{
	const struct route *const one = route_of(dealer, a);
	const struct route *const other = route_of(dealer, b);

	if (one->next_test != NO_TEST && other->next_test != NO_TEST &&
	    (one->next_test != other->next_test ||
	     line_moved(dealer->tests->items[a.test].line, one->next_line) !=
		     line_moved(dealer->tests->items[b.test].line, other->next_line)))
		return APART;
	if (one->target != other->target || target_of(dealer, a) != target_of(dealer, b))
		return JOIN_LATER;
	return one->landing == other->landing && one->landing != NO_LANDING ? IN_ONE_BLOCK
									    : ON_ONE_LINE;
}

/* The tests of a condition have one way in and two ways out, which are those of the last. This
 * gives each of their branches the number of its way out, SENSE_EITHER if that is not clear, or
 * SENSE_INNER. */
static bool find_ways_out(struct dealer *dealer, uint32_t first, uint32_t end)
{
	const struct way ways[2] = { { end - 1, 0 }, { end - 1, 1 } };
	bool is_entered[MOST_TESTS] = { false };

	for (uint32_t i = 0; end - first > 1 && i < first; i++)
		for (uint32_t k = 0; k < 2; k++)
			if (next_ahead(dealer, (struct way){ i, k }) > first &&
			    next_ahead(dealer, (struct way){ i, k }) < end)
				return false;
	for (uint32_t i = first; i < end; i++) {
		if (dealer->tests->items[i].count != 2 || (i > first && !is_entered[i]))
			return false;
		for (uint32_t k = 0; k < 2; k++) {
			const struct way way = { i, k };
			const enum likeness to_first = likeness_of(dealer, way, ways[0]);
			const enum likeness to_second = likeness_of(dealer, way, ways[1]);

			if (i == end - 1) {
				dealer->senses[i][k] = (uint8_t)k;
			} else if (next_ahead(dealer, way) < end) {
				dealer->senses[i][k] = SENSE_INNER;
				is_entered[next_ahead(dealer, way)] = true;
			} else if (larger_of(to_first, to_second) >= ON_ONE_LINE) {
				dealer->senses[i][k] =
					to_first == to_second ? SENSE_EITHER : to_second > to_first;
			} else {
				return false;
			}
		}
	}
	return true;
}

/* Which of a test's two branches is the true one. */
enum answer { FIRST_BRANCH, SECOND_BRANCH, UNTOLD, CONTRADICTED };

static enum answer only(bool first, bool second)
{
	return first == second ? UNTOLD : (enum answer)second;
}

static enum answer opposite(enum answer answer)
{
	return answer < UNTOLD ? (enum answer) !answer : answer;
}

static enum answer join(enum answer a, enum answer b)
{
	return a == UNTOLD || a == b ? b : b == UNTOLD ? a : CONTRADICTED;
}

/* The branch that enters the statement `body`, if that has lines of its own after `line`. */
static enum answer by_lines(const struct dealer *dealer, uint32_t test, uint32_t body,
			    uint32_t line)
{
	const struct body *const text = dealer->decisions->body;
	bool enters[2];

	if (body == 0)
		return UNTOLD;

	const uint32_t last = node_last_line(text, body);
	const bool shares_last =
		dealer->tests->is_of_clang || text->tokens[text->nodes[body].end].line == last ||
		token_in(&text->tokens[text->nodes[body].end - 1], IS(CLOSE_BRACE));

	for (uint32_t k = 0; k < 2; k++) {
		const uint32_t target = target_of(dealer, (struct way){ test, k });

		enters[k] = target > line && target >= node_first_line(text, body) &&
			    target + shares_last <= last;
	}
	return only(enters[0], enters[1]);
}

static enum answer by_order(const struct dealer *dealer, uint32_t test)
{
	return only(route_of(dealer, (struct way){ test, 0 })->traits & ROUTE_IS_FIRST,
		    route_of(dealer, (struct way){ test, 1 })->traits & ROUTE_IS_FIRST);
}

static enum answer by_calls(const struct dealer *dealer, uint32_t test)
{
	return only(route_of(dealer, (struct way){ test, 0 })->traits & ROUTE_CALLS,
		    route_of(dealer, (struct way){ test, 1 })->traits & ROUTE_CALLS);
}

static enum answer by_next(const struct dealer *dealer, uint32_t test, uint32_t next)
{
	return only(dealer->next[test][0] == next, dealer->next[test][1] == next);
}

/* `if (c) TRACE(x);` loses its test if the macro is empty. */
static bool body_may_be_empty(const struct body *body, uint32_t node)
{
	uint32_t inner = body_of_node(body, node);

	if (inner == 0 || body_of_else(body, node) != 0)
		return false;
	if (body->nodes[inner].kind == NODE_BLOCK && body->nodes[inner].end_node <= inner + 2)
		inner++;
	return inner == body->nodes[node].end_node ||
	       body->nodes[inner].end - body->nodes[inner].first == 1 ||
	       (body_has_call_at(body, body->nodes[inner].first) &&
		body->nodes[inner].kind == NODE_SIMPLE &&
		body->partners[body->nodes[inner].first + 1] + 2 >= body->nodes[inner].end);
}

/* Whether anything but the body of the statement could make up for a test that it lost. */
static bool may_hide_beside(const struct decisions *decisions, uint32_t node)
{
	for (const struct term *term = decisions->terms;
	     term < decisions->terms + decisions->term_count; term++)
		if ((term->may_hide || term->kind == TERM_HIDDEN) &&
		    (term->node <= node || term->node >= decisions->body->nodes[node].end_node))
			return true;
	return false;
}

static enum answer sense_of_if(const struct dealer *dealer, const struct term *term, uint32_t test,
			       enum answer order)
{
	const struct body *const body = dealer->decisions->body;
	const uint32_t then = body_of_node(body, term->node);
	const enum answer lines = by_lines(dealer, test, then, node_head_line(body, term->node));

	if (lines != UNTOLD || !may_hide_beside(dealer->decisions, term->node) ||
	    !body_may_be_empty(body, term->node))
		return join(order, lines);

	/* Only its call shows that the body is there, unless that is what is left of the last
	 * condition. */
	const uint32_t hiding = dealer->decisions->items[term->decision].hiding;
	const struct way way_in = { test, order };

	if (order == UNTOLD)
		return hiding > 0 ? CONTRADICTED : UNTOLD;
	return route_of(dealer, way_in)->traits & ROUTE_CALLS &&
			       target_of(dealer, way_in) <= node_last_line(body, then) &&
			       !(term->may_hide && hiding > 1)
		       ? order
		       : CONTRADICTED;
}

static enum answer sense_of_loop(const struct dealer *dealer, const struct term *term,
				 uint32_t test, enum answer order)
{
	const struct body *const body = dealer->decisions->body;
	const struct node *const node = &body->nodes[term->node];
	const struct route *const routes[2] = { route_of(dealer, (struct way){ test, 0 }),
						route_of(dealer, (struct way){ test, 1 }) };
	enum answer shape = node->kind == NODE_DO_TEST
				    ? by_lines(dealer, test, node->previous, 0)
				    : by_lines(dealer, test, body_of_node(body, term->node),
					       node_head_line(body, term->node));

	if (routes[0]->traits & ROUTE_KEEPS_LOOPS)
		return node->kind == NODE_DO_TEST ? order : join(order, shape);
	if (shape == UNTOLD)
		shape = by_next(
			dealer, test,
			dealer->firsts[dealer->decisions->items[term->decision].first_term]);
	return shape;
}

static enum answer sense_of_arms(const struct dealer *dealer, const struct decision *decision,
				 uint32_t test, enum answer order)
{
	enum answer answer = decision->keeps_order || dealer->tests->is_of_clang ? order : UNTOLD;

	if (decision->arm_terms[SENSE_TRUE] != NO_TERM)
		answer = join(answer, by_next(dealer, test,
					      dealer->firsts[decision->arm_terms[SENSE_TRUE]]));
	if (decision->arm_terms[SENSE_FALSE] != NO_TERM)
		answer = join(answer,
			      opposite(by_next(dealer, test,
					       dealer->firsts[decision->arm_terms[SENSE_FALSE]])));

	/* In C++, constructors hide in either arm. */
	if (answer == UNTOLD && dealer->decisions->is_plain_c &&
	    decision->arm_calls[SENSE_TRUE] != decision->arm_calls[SENSE_FALSE] &&
	    likeness_of(dealer, (struct way){ test, 0 }, (struct way){ test, 1 }) == ON_ONE_LINE)
		answer = decision->arm_calls[SENSE_TRUE] ? by_calls(dealer, test)
							 : opposite(by_calls(dealer, test));
	return answer;
}

/* For the test that ends a decision: the branch for which the whole is true. */
static enum answer sense_of_whole(const struct dealer *dealer, const struct term *term,
				  uint32_t test)
{
	const struct decision *const decision = &dealer->decisions->items[term->decision];
	enum answer order = by_order(dealer, test);

	if (decision->has_negation || (dealer->tests->is_of_clang && term->may_hide &&
				       test > dealer->firsts[term - dealer->decisions->terms]))
		order = UNTOLD;
	switch (decision->kind) {
	case DECISION_IF:
		return sense_of_if(dealer, term, test, order);
	case DECISION_LOOP:
	case DECISION_RANGE:
		return sense_of_loop(dealer, term, test, order);
	case DECISION_ARMS:
		return decision->conditions > 1 ? UNTOLD
						: sense_of_arms(dealer, decision, test, order);
	case DECISION_VALUE:
		break;
	}
	return UNTOLD;
}

static void set_senses(struct dealer *dealer, uint32_t term, enum answer answer)
{
	const uint32_t first = dealer->firsts[term];
	const uint32_t end = dealer->firsts[term + 1];

	if (memchr(dealer->senses[first], SENSE_EITHER, (end - first) * sizeof(*dealer->senses)))
		answer = UNTOLD;
	for (uint32_t i = first; i < end; i++)
		for (uint32_t k = 0; k < 2; k++)
			if (dealer->senses[i][k] != SENSE_INNER)
				dealer->senses[i][k] = answer < UNTOLD
							       ? dealer->senses[i][k] != answer
						       : end - first == 1 ? SENSE_EITHER
									  : SENSE_INNER;
}

/* A decision while its conditions are checked. */
struct check {
	const struct decision *decision;
	struct way ways_out[2];
	bool has_way_out[2];
};

/* How well a branch fits `next`, which is a term or a way out. */
static enum likeness fit_of(const struct dealer *dealer, const struct check *check, struct way way,
			    uint32_t next)
{
	const uint32_t ahead = next_ahead(dealer, way);

	if (next < WAY_OUT)
		return ahead == dealer->firsts[next] ? IN_ONE_BLOCK : APART;
	if (ahead < dealer->firsts[check->decision->end_term])
		return APART;
	return check->has_way_out[next - WAY_OUT]
		       ? likeness_of(dealer, way, check->ways_out[next - WAY_OUT])
		       : JOIN_LATER;
}

static bool check_condition(struct dealer *dealer, struct check *check, uint32_t index)
{
	const struct term *const term = &dealer->decisions->terms[index];
	const uint32_t test = dealer->firsts[index + 1] - 1U;
	uint32_t fits[2];

	for (uint32_t k = 0; k < 2; k++) {
		const enum likeness if_true =
			fit_of(dealer, check, (struct way){ test, k }, term->next[SENSE_TRUE]);
		const enum likeness if_false =
			fit_of(dealer, check, (struct way){ test, !k }, term->next[SENSE_FALSE]);

		fits[k] = if_true == APART || if_false == APART ? 0 : if_true + if_false;
	}

	enum answer answer = only(fits[0] > fits[1], fits[1] > fits[0]);

	if (index + 1 == check->decision->end_term &&
	    (answer == UNTOLD || check->decision->kind == DECISION_IF)) {
		const enum answer whole = sense_of_whole(dealer, term, test);

		answer = join(answer, term->is_negated ? opposite(whole) : whole);
	} else if (check->decision->kind == DECISION_IF && !check->decision->has_negation &&
		   !dealer->tests->is_of_clang) {
		answer = join(answer, by_order(dealer, test));
	}
	if (fits[0] + fits[1] == 0 || answer == CONTRADICTED)
		return false;
	for (enum sense sense = SENSE_TRUE; answer < UNTOLD && sense <= SENSE_FALSE; sense++) {
		if (term->next[sense] < WAY_OUT)
			continue;
		check->ways_out[term->next[sense] - WAY_OUT] =
			(struct way){ test, (uint32_t)answer ^ sense };
		check->has_way_out[term->next[sense] - WAY_OUT] = true;
	}
	set_senses(dealer, index, answer);
	return true;
}

/* Both ways out of the decision lead to its clean-up, and only the last test counts. */
static bool check_retest(struct dealer *dealer, const struct check *check, uint32_t index)
{
	const uint32_t last = dealer->firsts[index + 1] - 1U;

	for (enum sense sense = SENSE_TRUE; sense <= SENSE_FALSE; sense++)
		if (!check->has_way_out[sense] ||
		    next_ahead(dealer, check->ways_out[sense]) != dealer->firsts[index])
			return false;
	for (uint32_t i = dealer->firsts[index]; i < last; i++)
		if (dealer->next[i][0] != i + 1 || dealer->next[i][1] != i + 1)
			return false;
	return dealer->tests->items[last].count == 2;
}

static bool check_decision(struct dealer *dealer, uint32_t number)
{
	const struct decisions *const decisions = dealer->decisions;
	struct check check = { .decision = &decisions->items[number] };
	const uint32_t end = check.decision->end_term;
	const bool is_retested = end < decisions->term_count &&
				 decisions->terms[end].kind == TERM_RETEST &&
				 decisions->terms[end].decision == number &&
				 dealer->firsts[end] < dealer->firsts[end + 1];
	struct decision stored = *check.decision;

	stored.kind = DECISION_VALUE;
	if (is_retested)
		check.decision = &stored;
	for (uint32_t i = check.decision->first_term; i < end; i++) {
		const struct term *const term = &decisions->terms[i];

		if (term->kind != TERM_CONDITION || term->decision != number ||
		    dealer->firsts[i] == dealer->firsts[i + 1])
			continue;
		if (!find_ways_out(dealer, dealer->firsts[i], dealer->firsts[i + 1]) ||
		    !check_condition(dealer, &check, i))
			return false;
	}
	return !is_retested || check_retest(dealer, &check, end);
}

static void keep_reading(struct dealer *dealer)
{
	const struct decisions *const decisions = dealer->decisions;
	const bool is_first = dealer->readings++ == 0;

	for (uint32_t term = 0; term < decisions->term_count; term++) {
		for (uint32_t i = dealer->firsts[term]; i < dealer->firsts[term + 1]; i++) {
			struct test *const test = &dealer->tests->items[i];

			if (is_first) {
				test->term = term;
				test->node = decisions->terms[term].node;
				memcpy(test->senses, dealer->senses[i], sizeof(test->senses));
			}
			if (test->node != decisions->terms[term].node)
				test->node = 0;
			if (!is_first &&
			    (test->term != term ||
			     memcmp(test->senses, dealer->senses[i], sizeof(test->senses)) != 0 ||
			     memcmp(dealer->agreed_firsts + term, dealer->firsts + term, 2) != 0))
				test->term = NO_TERM;
		}
	}
	if (is_first)
		memcpy(dealer->agreed_firsts, dealer->firsts, sizeof(dealer->firsts));
}

static void check_reading(struct dealer *dealer)
{
	memset(dealer->senses, SENSE_INNER, sizeof(dealer->senses));
	for (uint32_t i = 0; i < dealer->decisions->count; i++)
		if (!check_decision(dealer, i))
			return;
	keep_reading(dealer);
}

static uint32_t fewest_tests(const struct dealer *dealer, const struct term *term)
{
	if (term->kind != TERM_CONDITION)
		return term->kind == TERM_SWITCH;

	const struct decision *const decision = &dealer->decisions->items[term->decision];

	return !decision->may_vanish || (decision->has_string && !dealer->tests->is_of_clang);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each term of a statement
static void deal_from(struct dealer *dealer, uint32_t index, uint32_t first)
{
	const uint32_t left = dealer->tests->count - first;

	dealer->firsts[index] = (uint8_t)first;
	if (index == dealer->decisions->term_count) {
		if (left == 0)
			check_reading(dealer);
		return;
	}

	const struct term *const term = &dealer->decisions->terms[index];
	const bool takes_several =
		term->may_hide || term->kind == TERM_HIDDEN || term->kind == TERM_RETEST;

	for (uint32_t count = fewest_tests(dealer, term);
	     count + dealer->needed[index + 1] <= left && (count <= 1 || takes_several) &&
	     dealer->steps++ < MOST_STEPS;
	     count++)
		if (term->kind != TERM_CONDITION || count == 0 ||
		    find_ways_out(dealer, first, first + count))
			deal_from(dealer, index + 1, first + count);
}

/* Clang has no test for the last condition of a value, which a loop's condition is, and that of a
 * choice between constants. */
static bool has_values(const struct decisions *decisions)
{
	for (const struct decision *each = decisions->items;
	     each < decisions->items + decisions->count; each++)
		if (each->conditions > 1 && each->kind != DECISION_IF &&
		    (each->kind != DECISION_ARMS || each->has_simple_arms))
			return true;
	return false;
}

void deal_tests(struct tests *tests, const struct decisions *decisions)
{
	struct dealer dealer;

	dealer.tests = tests;
	dealer.decisions = decisions;
	dealer.steps = dealer.readings = dealer.needed[decisions->term_count] = 0;
	if (!decisions->is_opaque && !(tests->is_of_clang && has_values(decisions))) {
		sort_tests(tests);
		for (uint32_t i = 0; i < tests->count; i++)
			for (uint32_t k = 0; k < 2; k++)
				dealer.next[i][k] = (uint8_t)find_next(tests, &tests->items[i], k);
		for (uint32_t i = decisions->term_count; i-- > 0;)
			dealer.needed[i] =
				dealer.needed[i + 1] + fewest_tests(&dealer, &decisions->terms[i]);
		deal_from(&dealer, 0, 0);
	}
	for (uint32_t i = 0;
	     (dealer.readings == 0 || dealer.steps > MOST_STEPS) && i < tests->count; i++) {
		tests->items[i].term = NO_TERM;
		tests->items[i].node = 0;
	}
}
