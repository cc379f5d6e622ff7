/* The gate's part in a run: reading the diff, looking at each source in the reduce, and reaching
 * the verdict from the index. */
#ifndef COVFOLD_DRIVER_GATING_H
#define COVFOLD_DRIVER_GATING_H

#include "driver/setup.h"
#include "report/report.h"

/* Zeroed, it does nothing. */
struct gating {
	const struct setup *setup;
	struct gate_rules rules; /* it shares the lists of the settings' */
	bool has_diff;
	struct diff diff;
	struct changes changes;
	struct tally tally;
	struct verdict verdict;
	struct arena arena;
};

/* Before the pool starts. A diff that cannot be read is a problem, and also returns false. */
bool gating_open(struct gating *gating, const struct setup *setup, problem_list *problems,
		 struct error *error);

/* In a worker, for every path, even one with no records left: appends what the verdict needs. */
void gating_add_source(const struct gating *gating, const struct source_view *view,
		       struct buffer *note);

/* After the reduce: sets the verdict and the changes in `results`. Returns false if there can be no
 * verdict, with the error set or a problem added. */
bool gating_judge(struct gating *gating, struct results *results, problem_list *problems,
		  struct error *error);

void gating_free(struct gating *gating);

#endif
