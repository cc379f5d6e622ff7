/* The verdict: every rule of a gate with its figure, and whether it holds.
 *
 * A rule that has nothing to go by fails, and so does a gate with no rule. */
#ifndef COVFOLD_GATE_VERDICT_H
#define COVFOLD_GATE_VERDICT_H

#include "gate/changes.h"
#include "gate/tally.h"

enum outcome { OUTCOME_PASSED, OUTCOME_FAILED, OUTCOME_SKIPPED };

/* No text is NULL. */
struct ruling {
	const char *scope;   /* "total", "component core" */
	const char *measure; /* "lines" */
	const char *figure;  /* "76.2% (16/21)" */
	const char *limit;   /* "at least 80%" */
	enum outcome outcome;
	const char *remark; /* what would meet it, or why there is no figure */
	struct ratio ratio;
	uint64_t shortfall;
	string_list details;   /* such as the files at fault, the worst first */
	uint64_t more_details; /* that are not listed */
};

struct evidence {
	const struct tally *tally;
	const struct changes *changes; /* NULL without a diff */
	bool has_baseline;

	/* Whether the user's path rules leave out the changed file at `path`. */
	bool (*is_excluded)(void *context, struct span path);
	void *context;
};

/* Zero it to begin. */
struct verdict {
	VECTOR(struct ruling) rulings;
	bool passed;
	string_list missed_lines;         /* that the diff adds, as file:first-last */
	string_list headers_without_data; /* that it changes */
	struct arena arena;
};

void verdict_reach(struct verdict *verdict, const struct evidence *evidence);
size_t verdict_count(const struct verdict *verdict, enum outcome outcome);
void verdict_free(struct verdict *verdict);

#endif
