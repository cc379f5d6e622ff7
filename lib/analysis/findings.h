/* What was not covered in one source. report/words.h puts each finding into words.
 *
 * There is one finding for each cause. A function that was never called is one, and so is a
 * condition with the lines that it kept from running, and any other run of missed lines. */
#ifndef COVFOLD_ANALYSIS_FINDINGS_H
#define COVFOLD_ANALYSIS_FINDINGS_H

#include "analysis/analysis.h"
#include "analysis/choices.h"

/* All that tells a reader which branch is meant. What does not help is 0, so two branches are
 * described alike exactly if these are equal. */
struct branch_identity {
	enum block_type type;
	const struct choice *choice; /* if it is known, only the next two are set as well */
	uint8_t sense; /* as in struct meaning; SENSE_EITHER for LLVM's one verdict on a condition
			*/
	bool is_of_instance; /* another instance of the code has taken it */

	enum branch_target target; /* never TARGET_UNCERTAIN or TARGET_DEAD_END */
	uint32_t place;            /* the line that it leads to, or its column */
	struct span label;         /* from the tracefile, if it is more than numbers */
	uint32_t position; /* from 1, if nothing else names it, or another has its target too */
	uint32_t terms;    /* of a decision, if `position` is all that names the condition */
	bool stays_on_line;
	bool has_detour; /* its line may have come to its target by another branch */
	bool is_exception;
};

/* One for each branch of a block of the source's sum, in the analysis's arena. */
const struct branch_identity *branches_identify(struct analysis *analysis,
						const struct branch_block *block);

bool branch_identity_equal(const struct branch_identity *a, const struct branch_identity *b);

/* In the order in which the findings of one line are listed. */
enum finding_kind {
	FINDING_NEVER_CALLED,
	FINDING_UNUSED,
	FINDING_CALLS_DIFFER, /* from the baseline */
	FINDING_NOT_RUN,
	FINDING_BRANCH,
	FINDING_MANY_BRANCHES, /* too many to name */
	FINDING_IDLE_INSTANCE, /* its branches never ran, on a line that others did */
	FINDING_CHANGE,        /* any other list of the source's changes has the lines */
};

struct finding {
	enum finding_kind kind;
	struct line_range lines;
	uint32_t order;        /* among those of its line */
	enum change_list list; /* that has the lines, for FINDING_CALLS_DIFFER and FINDING_CHANGE */
	struct span function;  /* as people know it */
	struct span text;      /* within the source's, if the finding is about a part of a line */
	uint32_t landing;      /* the line that a branch leads to; may be 0 */
	struct line_range kept; /* the lines that a branch kept from running; may be 0 */
	const struct branch_identity *branch; /* of FINDING_MANY_BRANCHES, one of them */
	struct ratio ratio; /* the branches of the line; or the missed lines that the function
			       stands for */
};

typedef VECTOR(struct finding) finding_list;

/* Fills an empty list, by line. With a diff or a baseline, it has only what concerns the added
 * lines, and the coverage that was lost or gained. */
void findings_collect(struct analysis *analysis, finding_list *findings);

/* Whether the source is stale, where that matters to the findings. If so, this drops them. */
bool findings_are_stale(struct analysis *analysis, finding_list *findings);

/* What a listing says beside the lines: the findings on branches, and the functions that were never
 * called though their first line ran. A diff does not narrow them. */
void findings_for_listing(struct analysis *analysis, finding_list *findings);

/* The rest is for lib/analysis. */

struct branch_findings {
	const struct finding *items;
	size_t count;
	const bool *is_explained; /* by line record: a finding has it among its kept lines */
};

/* They are found once. */
const struct branch_findings *branch_findings_of(struct analysis *analysis);

#endif
