/* What was not covered in one source. report/words.h puts each finding into words.
 *
 * A function that was never called is one finding, and so is a run of missed lines. A branch or a
 * condition is one only on a line that ran. */
#ifndef COVFOLD_ANALYSIS_FINDINGS_H
#define COVFOLD_ANALYSIS_FINDINGS_H

#include "analysis/analysis.h"

/* All that tells a reader which branch is meant. What does not help is 0, so two branches are
 * described alike exactly if these are equal. */
struct branch_identity {
	enum block_type type;
	enum branch_target target; /* never TARGET_SEVERAL; TARGET_UNKNOWN for a condition */
	uint32_t place;            /* the line that it leads to, or its column */
	struct span label;         /* from the tracefile, if it is more than numbers */
	uint32_t position; /* from 1, if nothing else names it, or another has its target too */
	uint32_t terms;    /* of a decision, if `position` is all that names the condition */
	enum {
		SENSE_BOTH,
		SENSE_TRUE,
		SENSE_FALSE
	} sense; /* of a condition; LLVM has one verdict for both */
	bool stays_on_line;
	bool is_exception;
};

/* One for each branch of `block`, in `arena`. */
const struct branch_identity *branches_identify(const struct branch_block *block,
						struct arena *arena);

bool branch_identity_equal(const struct branch_identity *a, const struct branch_identity *b);

/* In the order in which the findings of one line are listed. */
enum finding_kind {
	FINDING_NEVER_CALLED,
	FINDING_CALLS_DIFFER, /* from the baseline */
	FINDING_NOT_RUN,
	FINDING_BRANCH,
	FINDING_MANY_BRANCHES, /* too many to name */
	FINDING_CHANGE,        /* any other list of the source's changes has the lines */
};

struct finding {
	enum finding_kind kind;
	struct line_range lines;
	uint32_t order;        /* among those of its line */
	enum change_list list; /* that has the lines, for FINDING_CALLS_DIFFER and FINDING_CHANGE */
	struct span function;  /* a name for demangle.h */
	const struct branch_identity *branch; /* of FINDING_MANY_BRANCHES, one of them */
	struct ratio ratio; /* the branches of the line; or the missed lines that the function
			       stands for */
};

typedef VECTOR(struct finding) finding_list;

/* Fills an empty list, by line. With a diff or a baseline, it has only what concerns the added
 * lines, and the coverage that was lost or gained. */
void findings_collect(const struct analysis *analysis, finding_list *findings);

#endif
