/* The gate's part in a run: reading the diff, matching it and the baseline with the sources,
 * inspecting each source in the reduce, and reaching the verdict from the index. */
#ifndef COVFOLD_DRIVER_GATING_H
#define COVFOLD_DRIVER_GATING_H

#include "driver/setup.h"
#include "report/report.h"

enum verdict_wish {
	VERDICT_UNWANTED,
	VERDICT_IF_RULES, /* for a report that can show one */
	VERDICT_REQUIRED,
};

/* Zeroed, it does nothing. */
struct gating {
	const struct setup *setup;
	enum verdict_wish wish;
	struct gate_rules rules; /* it shares the lists of the settings' */
	struct diff diff;
	struct changes changes;
	string_list untracked;
	struct tally tally;
	struct digest digest;
	struct verdict verdict;
	struct arena arena;
};

/* Does nothing unless there is a diff or a baseline, or a verdict is wanted. A diff that cannot be
 * read is a problem, and also returns false. */
bool gating_open(struct gating *gating, const struct setup *setup, enum verdict_wish wish,
		 problem_list *problems, struct error *error);

/* What workers inspect each source against; NULL with neither a diff nor a baseline, or if the diff
 * is upcoming. */
const struct changes *gating_changes(const struct gating *gating);

/* Between the fold and the reduce. It returns false as gating_open() does. */
bool gating_match(struct gating *gating, struct pipeline *pipeline, problem_list *problems,
		  struct error *error);

/* After the reduce: sets the changes, the tally, the digest and the verdict in `results`. With
 * `lost_data`, no rule passes. */
bool gating_judge(struct gating *gating, struct results *results, bool lost_data,
		  struct error *error);

void gating_free(struct gating *gating);

#endif
