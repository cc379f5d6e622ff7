/* What the diff and the baseline show about one source, as counts and as sets of lines. A worker
 * makes the summary, and the coordinator reads it back from the index. */
#ifndef COVFOLD_ANALYSIS_CHANGE_SUMMARY_H
#define COVFOLD_ANALYSIS_CHANGE_SUMMARY_H

#include "base/buffer.h"
#include "model/line_set.h"
#include "model/source.h"

/* What an added line is. */
enum account {
	ACCOUNT_HIT,
	ACCOUNT_MISSED,
	ACCOUNT_EXCLUDED,
	ACCOUNT_NOT_CODE,
	ACCOUNT_UNMEASURED,   /* code that the data has no record of */
	ACCOUNT_COMPILED_OUT, /* under an #if that no build took */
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
struct change_counts {
	struct totals before; /* in the baseline */
	uint64_t accounts[ACCOUNTS];
	uint64_t stale_lines;
	uint64_t vanished_lines; /* of CATEGORY_ECB: those that are now missed or unmeasured */
	uint64_t stale_changed_sources;
	uint64_t unmapped_sources; /* that ran in the baseline, and cannot be compared with it */
	uint64_t
		undecided[COMPARED_KINDS]; /* losses that may be the target branch's; see drift.h */
	struct ratio added_branches;
	uint64_t categories[COMPARED_KINDS][CATEGORIES];
};

/* The lines are numbered as in the new text. A range may span lines that do not count. */
enum change_list {
	/* Among the added lines */
	ADDED_MISSED,
	ADDED_MISSED_BRANCHES, /* on lines that ran */
	ADDED_UNMEASURED,
	ADDED_STALE, /* unmeasured, in a function that no sound build could leave out */
	ADDED_EXCLUDED,
	ADDED_COMPILED_OUT,

	/* Among the others; each three are in the order of enum kind */
	LOST_LINES,
	ADDED_LISTS = LOST_LINES,
	LOST_FUNCTIONS,
	LOST_BRANCHES,
	GAINED_LINES,
	GAINED_FUNCTIONS,
	GAINED_BRANCHES,

	UNDECIDED_LOSS, /* only lines */
	CHANGE_LISTS
};

/* `lines` is LOST_LINES or GAINED_LINES. */
static inline enum change_list list_of_kind(enum change_list lines, enum kind kind)
{
	return (enum change_list)((unsigned)lines + (unsigned)kind);
}

/* Zero it to begin. */
struct change_summary {
	struct change_counts counts;
	line_set lists[CHANGE_LISTS];
};

/* The added lines that are hit or missed. */
static inline struct ratio added_lines_ratio(const struct change_counts *counts)
{
	const uint64_t *const accounts = counts->accounts;

	return (struct ratio){ accounts[ACCOUNT_HIT],
			       accounts[ACCOUNT_HIT] + accounts[ACCOUNT_MISSED] };
}

static inline uint64_t lost_lines(const struct change_counts *counts)
{
	return counts->categories[KIND_LINES][CATEGORY_LBC] + counts->vanished_lines;
}

/* Whether anything differs from the baseline. */
bool differs_from_baseline(const struct change_counts *counts);

void change_counts_add(struct change_counts *sum, const struct change_counts *more);

void change_summary_encode(const struct change_summary *summary, struct buffer *note);

/* Replaces *summary, and reuses its memory. No bytes are an empty summary. */
void change_summary_decode(struct span note, struct change_summary *summary);

void change_summary_free(struct change_summary *summary);

#endif
