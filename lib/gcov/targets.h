/* Where the branches of a function lead, in terms of its source. */
#ifndef COVFOLD_GCOV_TARGETS_H
#define COVFOLD_GCOV_TARGETS_H

#include "gcov/graph.h"
#include "model/source.h"

struct targets {
	const struct graph *graph;
	const struct mention *mentions;
	struct slice *listed; /* by block: its mentions */
};

/* The result lives in `arena`. */
struct targets targets_start(const struct notes *notes, const struct notes_function *function,
			     const struct graph *graph, struct arena *arena);

/* Sets the target of `branch`, which reports `arc` on a line of `file`. */
void targets_find(const struct targets *targets, const struct arc *arc, uint32_t file,
		  struct branch *branch);

#endif
