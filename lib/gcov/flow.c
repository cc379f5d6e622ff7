#include "gcov/flow.h"

#include "gcov/record.h"

/* Where llvm-cov's walk over the tree stands at one block. */
struct tree_stop {
	uint32_t first; /* of the block's tree arcs in flow->tree_arcs: incoming, then outgoing */
	uint32_t next;
	uint32_t arrival; /* the arc that led here; NO_INDEX at a root */
	bool visited;
};

static void index_tree(struct flow *flow, struct arena *arena)
{
	const struct graph *const graph = &flow->graph;
	struct tree_stop *const stops =
		arena_zeroed(arena, struct tree_stop, graph->block_count + 1);

	for (uint32_t i = 0; i < graph->arc_count; i++) {
		if (graph->arcs[i].flags & ARC_ON_TREE) {
			stops[graph->arcs[i].from + 1].first++;
			stops[graph->arcs[i].to + 1].first++;
		}
	}
	for (uint32_t block = 1; block <= graph->block_count; block++)
		stops[block].next = stops[block].first += stops[block - 1].first;

	flow->stops = stops;
	flow->tree_arcs = arena_array(arena, uint32_t, stops[graph->block_count].first);
	for (uint32_t i = 0; i < graph->arc_count; i++)
		if (graph->arcs[i].flags & ARC_ON_TREE)
			flow->tree_arcs[stops[graph->arcs[i].to].next++] = i;
	for (uint32_t i = 0; i < graph->arc_count; i++)
		if (graph->arcs[i].flags & ARC_ON_TREE)
			flow->tree_arcs[stops[graph->arcs[i].from].next++] = i;
}

void flow_allocate(struct flow *flow, enum counting_rules rules, struct arena *arena)
{
	flow->arcs = arena_array(arena, uint64_t, flow->graph.arc_count);
	flow->blocks = arena_array(arena, struct block_flow, flow->graph.block_count);
	if (rules == RULES_LLVM)
		index_tree(flow, arena);
}

static inline void set_count(struct flow *flow, uint32_t index, uint64_t count)
{
	const struct arc *const arc = &flow->graph.arcs[index];

	flow->arcs[index] = count;
	flow->blocks[arc->from].out += count;
	flow->blocks[arc->to].in += count;
}

/* `change` is 1 when the arc is found to be unknown, and -1 when it becomes known. */
static inline void track_unknown(struct flow *flow, uint32_t index, int32_t change)
{
	const struct arc *const arc = &flow->graph.arcs[index];

	flow->blocks[arc->from].unknown += (uint32_t)change;
	flow->blocks[arc->from].unknown_arcs ^= index;
	flow->blocks[arc->to].unknown += (uint32_t)change;
	flow->blocks[arc->to].unknown_arcs ^= index;
}

/* Gives the number of arcs that are left unknown, and for now at 0. */
static uint32_t set_counted_arcs(struct flow *flow, const struct cursor *counters)
{
	const struct graph *const graph = &flow->graph;
	uint32_t unknown = 0;

	memset(flow->blocks, 0, graph->block_count * sizeof(struct block_flow));
	for (uint32_t i = 0; i < graph->arc_count; i++) {
		if (graph->arcs[i].flags & ARC_ON_TREE) {
			flow->arcs[i] = 0;
			track_unknown(flow, i, 1);
			unknown++;
		} else {
			struct cursor counter = *counters;

			cursor_take(&counter, COUNTER_SIZE * (uint64_t)graph->arcs[i].counter);
			set_count(flow, i, record_counter(&counter));
		}
	}
	return unknown;
}

static uint32_t other_end(const struct arc *arc, uint32_t block)
{
	return arc->from == block ? arc->to : arc->from;
}

/* Peels the tree from its leaves, balancing each block but the entry and the exit. */
static bool solve_as_gcov(struct flow *flow, uint32_t unknown)
{
	for (uint32_t leaf = EXIT_BLOCK + 1; leaf < flow->graph.block_count; leaf++) {
		for (uint32_t block = leaf;
		     block > EXIT_BLOCK && flow->blocks[block].unknown == 1;) {
			const struct block_flow *const node = &flow->blocks[block];
			const uint32_t index = node->unknown_arcs;
			const struct arc *const arc = &flow->graph.arcs[index];

			set_count(flow, index,
				  arc->from == block ? node->in - node->out : node->out - node->in);
			track_unknown(flow, index, -1);
			unknown--;
			block = other_end(arc, block);
		}
	}
	return unknown == 0;
}

/* Depth first. The arc that led to a block gets the size of the block's imbalance. */
static void walk_tree(struct flow *flow, uint32_t block)
{
	struct tree_stop *const stops = flow->stops;

	for (stops[block].visited = true;;) {
		struct tree_stop *const stop = &stops[block];

		if (stop->next < stop[1].first) {
			const uint32_t index = flow->tree_arcs[stop->next++];
			const uint32_t neighbour = other_end(&flow->graph.arcs[index], block);

			if (!stops[neighbour].visited) {
				stops[neighbour].visited = true;
				stops[neighbour].arrival = index;
				block = neighbour;
			}
		} else if (stop->arrival != NO_INDEX) {
			const uint64_t excess = flow->blocks[block].in - flow->blocks[block].out;

			set_count(flow, stop->arrival,
				  count_is_negative(excess) ? 0 - excess : excess);
			block = other_end(&flow->graph.arcs[stop->arrival], block);
		} else {
			return;
		}
	}
}

/* This cannot fail, and must not: after a fork or a setjmp, clang's "tree" can be in pieces. */
static void solve_as_llvm(struct flow *flow)
{
	struct tree_stop *const stops = flow->stops;

	for (uint32_t block = 0; block < flow->graph.block_count; block++)
		stops[block] = (struct tree_stop){ stops[block].first, stops[block].first, NO_INDEX,
						   block == ENTRY_BLOCK };
	/* llvm-cov starts at the entry, but goes first to the exit, by an arc that it adds. */
	walk_tree(flow, EXIT_BLOCK);
	for (uint32_t block = 0; block < flow->graph.block_count; block++)
		if (block == ENTRY_BLOCK || !stops[block].visited)
			walk_tree(flow, block);
}

bool flow_solve(struct flow *flow, const struct cursor *counters, enum counting_rules rules)
{
	const uint32_t unknown = set_counted_arcs(flow, counters);

	if (rules != RULES_LLVM)
		return solve_as_gcov(flow, unknown);
	solve_as_llvm(flow);
	return true;
}
