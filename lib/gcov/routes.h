/* Works out the routes of one function's branches; see model/route.h. */
#ifndef COVFOLD_GCOV_ROUTES_H
#define COVFOLD_GCOV_ROUTES_H

#include "gcov/graph.h"
#include "model/route.h"

/* It lives in the arena that it was started with. */
struct router {
	const struct graph *graph;
	const struct mention *mentions;
	struct routed_block *blocks;
	bool *is_back;    /* by arc; NULL until the function is traced */
	bool skips_lines; /* a block with code does not repeat the line of the one before */
	bool knows_order;
	bool goes_by_number;   /* the order of a test's arcs is that of their blocks */
	uint8_t traits;        /* that all its routes share */
	uint8_t landings[256]; /* how many have been numbered, by the last bits of their line */
};

struct router router_start(const struct notes *notes, const struct notes_function *function,
			   const struct graph *graph, struct arena *arena);

/* Says that `block` is the test with that number on a line. Control passes any other fork as if it
 * were not there. */
void router_add_test(const struct router *router, uint32_t block, uint32_t file, uint32_t line,
		     uint32_t number);

/* After the last test. Without this, routes have only their targets. */
void router_trace(struct router *router, const struct notes *notes,
		  const struct notes_function *function, bool knows_order, struct arena *arena);

/* The route of the arc with that index, whose branch is reported on that line. */
struct route router_find(struct router *router, uint32_t index, uint32_t file, uint32_t line);

static inline bool is_dead_end(const struct graph *graph, uint32_t block)
{
	return graph_degree(graph, block) == 0
		       ? block != EXIT_BLOCK
		       : graph_degree(graph, block) == 1 &&
				 graph->arcs[graph->first_arc[block]].flags & ARC_FAKE;
}

#endif
