/* What each kind of problem means: its class, its weight, and what to tell the user. */
#ifndef COVFOLD_UI_PROBLEM_TABLE_H
#define COVFOLD_UI_PROBLEM_TABLE_H

#include "model/problem.h"

struct problem_text {
	/* lcov's names, for --ignore-errors. The first is shown. The others are those under
	 * which lcov would have reported the same thing. */
	const char *classes[4];
	const char *one;    /* a heading for one case: "1 ..." */
	const char *many;   /* and for more */
	const char *advice; /* the likely cause, and what to run next */
	bool is_note; /* it has no advice; without a heading, each case is printed by itself */
};

const struct problem_text *problem_text(enum problem_kind kind);

/* All of lcov's, so that a list written for lcov is accepted as it is; and then NULL. */
extern const char *const known_classes[];

/* How the user wants problems to be weighed. */
struct tolerance {
	string_list ignored_classes; /* each may hold several, with commas between */
	bool is_strict;
	bool hides_warnings;
	bool as_lcov_1x; /* to which no data is only a warning */
};

/* Fails with ERROR_USAGE for an unknown class. */
bool severities_init(struct severities *severities, const struct tolerance *tolerance,
		     struct error *error);

#endif
