#include "gcov/flow.h"

#include "gcov/record.h"

void flow_allocate(struct flow *flow, struct arena *arena)
{
	flow->arcs = arena_array(arena, uint64_t, flow->graph.arc_count);
	flow->blocks = arena_array(arena, struct block_flow, flow->graph.block_count);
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

static inline uint64_t counter_at(const struct cursor *counters, uint32_t index)
{
	struct cursor cursor = *counters;

	cursor_take(&cursor, 8 * (uint64_t)index);
	return record_counter(&cursor);
}

/* Sets the one unknown arc of `block` so that its flow balances; gives the arc's other end. */
static inline uint32_t balance(struct flow *flow, uint32_t block, enum counting_rules rules)
{
	const struct block_flow *const node = &flow->blocks[block];
	const uint32_t index = node->unknown_arcs;
	const struct arc *const arc = &flow->graph.arcs[index];
	const bool leaves = arc->from == block;
	uint64_t count = leaves ? node->in - node->out : node->out - node->in;

	if (rules == RULES_LLVM && count_is_negative(count))
		count = 0 - count;
	set_count(flow, index, count);
	track_unknown(flow, index, -1);
	return leaves ? arc->to : arc->from;
}

bool flow_solve(struct flow *flow, const struct cursor *counters, enum counting_rules rules)
{
	const struct graph *const graph = &flow->graph;
	uint32_t unknown = 0;

	memset(flow->blocks, 0, graph->block_count * sizeof(struct block_flow));
	for (uint32_t i = 0; i < graph->arc_count; i++) {
		if (graph->arcs[i].flags & ARC_ON_TREE) {
			track_unknown(flow, i, 1);
			unknown++;
		} else {
			set_count(flow, i, counter_at(counters, graph->arcs[i].counter));
		}
	}

	/* Peel the tree from its leaves. The entry and the exit are never balanced. */
	for (uint32_t leaf = EXIT_BLOCK + 1; leaf < graph->block_count; leaf++)
		for (uint32_t block = leaf; block > EXIT_BLOCK && flow->blocks[block].unknown == 1;
		     unknown--)
			block = balance(flow, block, rules);
	return unknown == 0;
}
