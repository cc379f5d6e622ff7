/* The verdict: how each rule of a gate came out, in numbers. report/words.h has the words.
 *
 * A rule that has nothing to go by fails, and so does a gate with no rule. */
#ifndef COVFOLD_GATE_VERDICT_H
#define COVFOLD_GATE_VERDICT_H

#include "gate/sums.h"

enum outcome { OUTCOME_PASSED, OUTCOME_FAILED, OUTCOME_SKIPPED };

enum rule {
	/* These hold `ratio` against `percent`. */
	RULE_RATE,
	RULE_CHANGED_RATE,
	RULE_DROP,      /* which is how far it may be below `before` */
	RULE_FILE_RATE, /* of each file; `count` is how many miss it */

	/* These hold `count` against `most`. */
	RULE_LOST_LINES,
	RULE_MISSED_LINES,
	RULE_UNMEASURED_LINES,
	RULE_EXCLUDED_LINES,
	RULE_UNUSED_LINES,
	RULE_STALE_LINES,
	RULE_FILES_WITHOUT_DATA,

	/* These are in a verdict only if they fail. */
	RULE_HAS_FILES,
	RULE_HAS_FRESH_SOURCES,
	RULE_USES_BASELINE,
	RULE_HAS_RULES,
	RULE_HAS_ALL_DATA,
	RULES
};

/* Why a rule came out as it did, if its own figure and limit do not say. */
enum reason {
	REASON_FIGURE,
	REASON_NO_DATA, /* of its kind */
	REASON_NO_DIFF,
	REASON_NO_BASELINE,
	REASON_NO_ANCESTOR, /* in the history */
	REASON_NO_LIMIT,    /* a component has none, and only its rate is shown */
	REASON_BASELINE_LACKS_KIND,
	REASON_BASELINE_LACKS_SOURCES,
	REASON_STALE_LINES,      /* `count` of them */
	REASON_STALE_SOURCES,    /* `doubts` of them */
	REASON_UNMAPPED_SOURCES, /* likewise */
	REASON_UNDECIDED,        /* it passes only if `doubts` losses are the target branch's */
	REASON_NOTHING_CHANGED,
	REASON_FEW_LINES, /* fewer than `most` changed */
	REASON_LOST_DATA,
};

struct rule_result {
	enum rule rule;
	const struct component *component; /* NULL for all the sources */
	enum kind kind;

	struct ratio ratio;
	struct ratio before;
	struct percent percent;
	uint64_t count;
	uint64_t most;

	enum outcome outcome;
	enum reason reason;
	uint64_t doubts;
	uint64_t shortfall; /* how many more hits would meet it, or how many too many there are */

	/* The changed lines that a rate of lines leaves out */
	uint64_t unmeasured;
	uint64_t excluded;
	uint64_t compiled_out;

	enum change_list list; /* the lines that explain a failure, or CHANGE_LISTS */
};

/* Zero it to begin, and free the results. */
struct verdict {
	VECTOR(struct rule_result) results;
	bool passed;
	bool is_refused; /* it failed only for want of a baseline that can decide a rule */
};

struct verdict_terms {
	bool needs_rules; /* it is a failure if none applies */
	bool lost_data;   /* so no rule passes */
	bool has_history; /* which gives the baseline, whether a rule uses it or not */
};

void verdict_reach(struct verdict *verdict, const struct sums *sums, struct verdict_terms terms);

/* A verdict on the totals alone. */
void verdict_of_totals(struct verdict *verdict, const struct totals *totals,
		       const struct percent limits[KINDS]);

size_t verdict_count(const struct verdict *verdict, enum outcome outcome);

#endif
