/* A delta: what the diff and the baseline show about one source, as figures and as sets of lines.
 * A worker makes it, and the coordinator reads it back from the index. */
#ifndef COVFOLD_GATE_DELTA_H
#define COVFOLD_GATE_DELTA_H

#include "base/buffer.h"
#include "model/line_set.h"
#include "model/source.h"

/* What an added line is. */
enum account {
	ACCOUNT_HIT,
	ACCOUNT_MISSED,
	ACCOUNT_EXCLUDED,
	ACCOUNT_NOT_CODE,
	ACCOUNT_UNMEASURED, /* code that the data has no record of */
	ACCOUNTS
};

/* genhtml's twelve categories of a line, function or branch against the baseline. */
enum category {
	CATEGORY_UNC, /* added, and missed */
	CATEGORY_GNC, /* added, and hit */
	CATEGORY_UIC, /* had no record, and is missed */
	CATEGORY_GIC, /* had no record, and is hit */
	CATEGORY_UBC, /* was missed, and still is */
	CATEGORY_GBC, /* was missed, and is hit: it gained coverage */
	CATEGORY_LBC, /* was hit, and is missed: it lost coverage */
	CATEGORY_CBC, /* was hit, and still is */
	CATEGORY_EUB, /* was missed, and has no record now */
	CATEGORY_ECB, /* was hit, and has no record now */
	CATEGORY_DUB, /* was missed, and is removed */
	CATEGORY_DCB, /* was hit, and is removed */
	CATEGORIES,
	CATEGORY_NONE = CATEGORIES /* an excluded branch */
};

enum { COMPARED_KINDS = KIND_BRANCHES + 1 }; /* lines, functions and branches */

extern const char *const account_keys[ACCOUNTS];     /* "not_code" */
extern const char *const category_codes[CATEGORIES]; /* "LBC" */

/* They add up over sources. */
struct delta_figures {
	struct totals before; /* in the baseline */
	uint64_t accounts[ACCOUNTS];
	uint64_t stale_lines;
	struct ratio added_branches;
	uint64_t categories[COMPARED_KINDS][CATEGORIES];
};

/* The lines are numbered as in the new text. A range may span lines that do not count. */
enum delta_list {
	/* Among the added lines */
	DELTA_MISSED,
	DELTA_MISSED_BRANCHES, /* on lines that ran */
	DELTA_UNMEASURED,
	DELTA_STALE, /* unmeasured, in a function that no sound build could leave out */

	/* Among the others; each is followed by those of the other kinds, in their order */
	DELTA_LOST,
	DELTA_GAINED = DELTA_LOST + COMPARED_KINDS,
	DELTA_LISTS = DELTA_GAINED + COMPARED_KINDS
};

/* Zero it to begin. */
struct delta {
	struct delta_figures figures;
	line_set lists[DELTA_LISTS];
};

/* The added lines that are hit or missed. */
static inline struct ratio delta_added_lines(const struct delta_figures *figures)
{
	const uint64_t *const accounts = figures->accounts;

	return (struct ratio){ accounts[ACCOUNT_HIT],
			       accounts[ACCOUNT_HIT] + accounts[ACCOUNT_MISSED] };
}

/* Whether anything differs from the baseline. */
bool delta_differs(const struct delta_figures *figures);

void delta_figures_add(struct delta_figures *sum, const struct delta_figures *more);

void delta_encode(const struct delta *delta, struct buffer *note);

/* Replaces *delta, and reuses its memory. An empty note is an empty delta. */
void delta_decode(struct span note, struct delta *delta);

void delta_free(struct delta *delta);

#endif
