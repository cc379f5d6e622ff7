/* What the time stamps of a build and of its tree can show.
 *
 * A source that is newer than its object was edited after the build, unless a checkout or a copy
 * has given everything new times. */
#ifndef COVFOLD_RUN_BUILD_TIMES_H
#define COVFOLD_RUN_BUILD_TIMES_H

#include "analysis/analyser.h"
#include "base/file.h"
#include "run/plan.h"

/* Zero it to begin. */
struct build_times {
	uint64_t newest; /* of the objects */
	uint64_t runs;
	uint64_t early_runs; /* whose counts seem older than their object */
};

/* `ran` is the time of some of its counts, or 0. */
void build_times_add(struct build_times *times, const struct file_entry *object, uint64_t ran);

/* After the fold. It looks at the tree only if the locator met a newer or a missing source. */
struct tree_facts build_times_judge(const struct build_times *times, const struct plan *plan);

#endif
