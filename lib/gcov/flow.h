/* Flow solver: from a function's counters to the count of every arc and block.
 *
 * Counts are signed, as gcov's are: fork, setjmp and racing threads make flow that does not add
 * up. They are held as uint64_t so that sums wrap instead of overflowing. */
#ifndef COVFOLD_GCOV_FLOW_H
#define COVFOLD_GCOV_FLOW_H

#include "base/cursor.h"
#include "gcov/graph.h"

struct block_flow {
	uint64_t in;
	uint64_t out; /* the block's count */
	/* While solving: how many of the block's arcs are unknown, and their indexes XORed
	 * together, which names the arc once only one is left. */
	uint32_t unknown;
	uint32_t unknown_arcs;
};

struct flow {
	struct graph graph;
	uint64_t *arcs; /* in the order of graph.arcs */
	struct block_flow *blocks;

	/* Only for llvm-cov's rules */
	struct tree_stop *stops;
	uint32_t *tree_arcs;
};

static inline bool count_is_negative(uint64_t count)
{
	return count > INT64_MAX;
}

/* Makes room in `arena` for the counts of flow->graph. */
void flow_allocate(struct flow *flow, enum counting_rules rules, struct arena *arena);

/* Takes time in proportion to the graph. `counters` holds one for each arc off the spanning
 * tree. Under gcov's rules it fails if the other arcs are no tree, which GCC never emits. */
bool flow_solve(struct flow *flow, const struct cursor *counters, enum counting_rules rules);

#endif
