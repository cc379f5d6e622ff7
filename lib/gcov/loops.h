/* Counts the turns of the loops that lie wholly within one source line.
 *
 * Both tools cancel one cycle after another by its smallest count. On tangled loops the total
 * depends on the order, so each search finds cycles in the order of the tool that it stands for.
 * Neither recurses.
 *
 * A zeroed struct loop_graph is empty, and clearing it keeps its memory. */
#ifndef COVFOLD_GCOV_LOOPS_H
#define COVFOLD_GCOV_LOOPS_H

#include <stdint.h>

#include "base/vector.h"

struct loop_graph {
	VECTOR(struct loop_node) nodes;
	VECTOR(struct loop_edge) edges;
	VECTOR(uint32_t) stack;
};

void loop_graph_clear(struct loop_graph *graph);
void loop_graph_free(struct loop_graph *graph);

/* Nodes are numbered from 0 as they are added, and searches start from each in that order. */
void loop_graph_add_node(struct loop_graph *graph, uint32_t block);

/* Adds an edge, with a count above zero, from the latest node. `to` may be added later. */
void loop_graph_add_edge(struct loop_graph *graph, uint32_t to, uint64_t count);

/* Both use up the graph. */
uint64_t loops_count_as_gcov(struct loop_graph *graph);
uint64_t loops_count_as_llvm(struct loop_graph *graph);

#endif
