/* Deals the tests that a compiler made on some lines to the terms of their text.
 *
 * Every way to deal them in order is tried. A *reading* holds if each branch leads where the text
 * says. A test is given to a term only if all readings that hold agree on it. */
#ifndef COVFOLD_ANALYSIS_DEALING_H
#define COVFOLD_ANALYSIS_DEALING_H

#include "cxx/decisions.h"
#include "model/line_set.h"
#include "model/source.h"

enum { MOST_TESTS = 100 };

struct test {
	const struct branch *branches;
	uint32_t count;
	uint32_t line;
	uint32_t number; /* on its line */
	size_t block;    /* for the caller */

	/* The result */
	uint32_t term;     /* or NO_TERM */
	uint32_t node;     /* the statement, or 0 if even that is not certain */
	uint8_t senses[2]; /* by branch, for a condition or a retest */
};

struct tests {
	struct test items[MOST_TESTS];
	uint32_t count;
	bool is_of_clang;
};

/* The line that a branch of the test leads to, or 0. */
static inline uint32_t test_target(const struct test *test, uint32_t branch)
{
	return route_line(&test->branches[branch].route, test->line);
}

/* The tests come by line and number, and are put in the order of evaluation. */
void deal_tests(struct tests *tests, const struct decisions *decisions);

#endif
