/* The tests that the text of some statements leads a compiler to make, in the order of evaluation.
 *
 * A *decision* is the condition of an `if`, a loop or a `?:`, or any other tree of `&&` and `||`.
 * Its leaves are *conditions*. No macro is expanded, so any call may hide more tests. */
#ifndef COVFOLD_CXX_DECISIONS_H
#define COVFOLD_CXX_DECISIONS_H

#include "cxx/body.h"
#include "model/route.h"

enum { MOST_TERMS = 200 };

/* In place of a term: the way out of a decision is this plus its sense. */
enum { WAY_OUT = MOST_TERMS + 1, NO_TERM = WAY_OUT + 2 };

enum term_kind {
	TERM_CONDITION, /* one test; more, if it may hide some */
	TERM_HIDDEN,    /* any number of tests */
	TERM_RETEST,    /* C++ may store a decision, destroy its temporaries, and test it again */
	TERM_SWITCH,
};

struct token_range {
	uint32_t first;
	uint32_t end;
};

struct term {
	enum term_kind kind;
	struct token_range text;
	uint32_t node;     /* the statement */
	uint32_t decision; /* of a condition or a retest */
	uint32_t next[2];  /* by sense: the term at which the next condition begins, or a way out */
	bool may_hide;
	bool is_negated; /* by a `!` around a part of the decision */
};

enum decision_kind { DECISION_IF, DECISION_LOOP, DECISION_RANGE, DECISION_ARMS, DECISION_VALUE };

struct decision {
	enum decision_kind kind;
	uint32_t first_term; /* those of other decisions within its conditions lie between */
	uint32_t end_term;
	struct token_range text;
	uint32_t conditions;
	uint32_t hiding;   /* how many of those may hide tests */
	bool has_negation; /* or else something that GCC turns round */

	/* For `?:`, which GCC may fold away or turn round */
	struct token_range arms[2];
	bool has_simple_arms;
	bool may_vanish;
	bool has_string; /* as an arm, so that only clang folds it */
	bool keeps_order;
	uint32_t arm_terms[2]; /* the condition that an arm surely begins with, or NO_TERM */
	bool arm_calls[2];
};

struct decisions {
	const struct body *body;
	bool is_plain_c;
	bool is_opaque;      /* the text does not show the tests, or their order */
	bool has_late_tests; /* a `for` may hide some after its body */
	bool may_hide;
	bool has_constant; /* a condition looks as if the compiler knew its value */
	uint32_t term_count;
	uint32_t count;
	struct term terms[MOST_TERMS];
	struct decision items[MOST_TERMS];
};

void decisions_start(struct decisions *decisions, const struct body *body, bool is_plain_c);

/* Appends those of a statement's head. Those in its lambdas are left out. */
void decisions_add(struct decisions *decisions, uint32_t index);

/* After the last statement. */
void decisions_end(struct decisions *decisions);

/* Whether the inner block belongs to another function, and not to a macro's argument or a
 * statement expression. */
static inline bool is_own_function(const struct body *body, uint32_t node)
{
	return body->nodes[node].kind == NODE_INNER &&
	       !token_in(&body->tokens[body->nodes[node].first - 1], IS(OPEN_PAREN) | IS(COMMA));
}

#endif
