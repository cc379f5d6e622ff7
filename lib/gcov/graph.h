/* The flow graph of one function, indexed by block. */
#ifndef COVFOLD_GCOV_GRAPH_H
#define COVFOLD_GCOV_GRAPH_H

#include "gcov/notes.h"

struct graph {
	const struct arc *arcs; /* by source block, with branches in the order of gcov's report */
	const uint32_t *first_arc; /* block b has those from first_arc[b] to first_arc[b + 1] */
	const uint32_t *branches;  /* by block: how many arcs are not fake, but 0 for just one */
	uint32_t arc_count;
	uint32_t block_count;
	bool throws;
};

/* Sorts and marks the function's arcs where they lie in `notes`. The index lives in `arena`. */
struct graph graph_build(struct notes *notes, const struct notes_function *function,
			 struct arena *arena);

static inline uint32_t graph_degree(const struct graph *graph, uint32_t block)
{
	return graph->first_arc[block + 1] - graph->first_arc[block];
}

/* Returns the only block that follows `block`, fake arcs aside; or else NO_INDEX. */
uint32_t graph_only_successor(const struct graph *graph, uint32_t block);

/* Whether `block` ends in a call that may throw to another block of the function. */
bool graph_may_throw(const struct graph *graph, uint32_t block);

/* Marks the blocks that only an exception can reach. NULL if nothing in the function throws. */
const bool *graph_exceptional_blocks(const struct graph *graph, struct arena *arena);

/* For each block, the fewest exceptions that lead to it. NULL if nothing in the function throws. */
const uint32_t *graph_throw_depths(const struct graph *graph, struct arena *arena);

#endif
