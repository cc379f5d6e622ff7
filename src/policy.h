/* What each kind of problem means: its class, its weight, and what to tell the user. */
#ifndef COVFOLD_SRC_POLICY_H
#define COVFOLD_SRC_POLICY_H

#include "settings.h"

enum severity { SEVERITY_SILENT, SEVERITY_WARNING, SEVERITY_ERROR };

struct problem_text {
	/* lcov's names, for --ignore-errors. The first is shown. The others are those under
	 * which lcov would have reported the same thing. */
	const char *classes[4];
	const char *one;  /* a heading for one case: "1 ..." */
	const char *many; /* and for more */
	const char *cure;
};

const struct problem_text *problem_text(enum problem_kind kind);

/* All of lcov's, so that a list written for lcov is accepted as it is; and then NULL. */
extern const char *const known_classes[];

struct policy {
	enum severity severity[PROBLEM_KINDS];
};

/* Fails with PROBLEM_USAGE for an unknown class. */
bool policy_init(struct policy *policy, const struct settings *settings, struct error *error);

#endif
