/* The flow graph of one function, indexed by block. */
#ifndef COVFOLD_GCOV_GRAPH_H
#define COVFOLD_GCOV_GRAPH_H

#include "gcov/notes.h"

struct graph {
	const struct arc *arcs;    /* by source block, then in the order that gcov reports them */
	const uint32_t *first_arc; /* block b has those from first_arc[b] to first_arc[b + 1] */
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

/* How many branches `block` has: its arcs that are not fake, unless there is just one. */
static inline uint32_t graph_count_branches(const struct graph *graph, uint32_t block)
{
	uint32_t count = 0;

	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++)
		count += !(graph->arcs[i].flags & ARC_FAKE);
	return count > 1 ? count : 0;
}

/* Whether `block` ends in a call that may throw to another block of the function. */
bool graph_may_throw(const struct graph *graph, uint32_t block);

/* Marks the blocks that only an exception can reach. NULL if nothing in the function throws. */
const bool *graph_exceptional_blocks(const struct graph *graph, struct arena *arena);

/* For each block, the fewest exceptions that lead to it. NULL if nothing in the function throws. */
const uint32_t *graph_throw_depths(const struct graph *graph, struct arena *arena);

#endif
