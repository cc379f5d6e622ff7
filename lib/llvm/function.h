/* Adds one function to the fold: its record, its regions, its branches and its decisions. */
#ifndef COVFOLD_LLVM_FUNCTION_H
#define COVFOLD_LLVM_FUNCTION_H

#include "llvm/contents.h"
#include "llvm/decisions.h"
#include "llvm/replay.h"

/* Where the records go. */
struct region_target {
	struct fold *fold;
	struct span test;

	/* Set for one test among many. It gets only what has a count, and the records at 0 are
	 * added once, under the empty name. So are the ways through decisions: a pair of them may
	 * come from two tests. */
	bool only_hits;

	bool functions;
	bool branches;
	bool conditions;

	addition_list *additions; /* if set, it gets those for a replay */
	uint64_t epoch;           /* raise it when the test changes, and when the fold has paused */
};

/* The mapping has been evaluated. `bitmap` is NULL if the function has no counts. Returns false if
 * its decisions are damaged; the rest is added even so. */
bool function_fold(const struct region_target *target, const struct mapped_function *function,
		   struct span name, const struct mapping *mapping, struct bitmap *bitmap,
		   struct arena *scratch);

#endif
