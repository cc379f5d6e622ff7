/* The verdict: every rule of a gate with its figure, and whether it holds.
 *
 * A rule that has nothing to go by fails, and so does a gate with no rule. */
#ifndef COVFOLD_GATE_VERDICT_H
#define COVFOLD_GATE_VERDICT_H

#include "diff/changes.h"
#include "gate/digest.h"
#include "gate/tally.h"

enum outcome { OUTCOME_PASSED, OUTCOME_FAILED, OUTCOME_SKIPPED };

/* The lists that go with a verdict: one for each enum delta_list, with items like "a.c:4-6", and
 * then these. */
enum { LISTING_FILES = DELTA_LISTS, LISTING_HEADERS, LISTINGS };

struct verdict_list {
	string_list items;
	uint64_t more; /* that are left out */
};

struct listing_name {
	const char *key; /* for JSON */
	const char *title;
};

extern const struct listing_name listing_names[LISTINGS];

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
	const struct verdict_list
		*listing; /* the verdict's lines that explain a failure; may be NULL */
};

struct evidence {
	const struct tally *tally;
	const struct changes *changes; /* NULL without a diff */
	const struct digest *digest;   /* NULL without a baseline */
	bool needs_rules;              /* having none that applies is a failure */
	bool lost_data;
};

/* Zero it to begin. It must not move. */
struct verdict {
	VECTOR(struct ruling) rulings;
	bool passed;
	struct verdict_list listings[LISTINGS];
	struct arena arena;
};

void verdict_reach(struct verdict *verdict, const struct evidence *evidence);
size_t verdict_count(const struct verdict *verdict, enum outcome outcome);
void verdict_free(struct verdict *verdict);

#endif
