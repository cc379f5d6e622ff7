#include "gcov/graph.h"

#include "base/number.h"

enum { FEW_ARCS = 8 };

static int compare_arcs(const void *left, const void *right)
{
	const struct arc *const a = left;
	const struct arc *const b = right;

	return a->to != b->to ? compare_numbers(a->to, b->to)
			      : compare_numbers(a->position, b->position);
}

static inline void sort_by_destination(struct arc *arcs, uint32_t count)
{
	if (count > FEW_ARCS) {
		sort_array(arcs, count, sizeof(*arcs), compare_arcs);
		return;
	}
	for (uint32_t i = 1; i < count; i++) {
		const struct arc arc = arcs[i];
		uint32_t place = i;

		for (; place > 0 && arcs[place - 1].to > arc.to; place--)
			arcs[place] = arcs[place - 1];
		arcs[place] = arc;
	}
}

/* For a block that ends in a call: control either falls through or was thrown. */
static inline bool mark_throws(struct arc *arcs, uint32_t count)
{
	uint32_t all = 0;

	for (uint32_t i = 0; i < count; i++)
		all |= arcs[i].flags |=
			arcs[i].flags & (ARC_FAKE | ARC_FALLTHROUGH) ? 0 : ARC_THROW;
	return all & ARC_THROW;
}

/* Sorts and marks the arcs of a block, and gives the number of its branches. */
static uint32_t settle_block(struct graph *graph, struct arc *arcs, uint32_t block,
			     enum counting_rules rules)
{
	const uint32_t count = graph_degree(graph, block);
	uint32_t real = 0;

	for (uint32_t i = 0; i < count; i++)
		real += !(arcs[i].flags & ARC_FAKE);
	if (real < count && block != ENTRY_BLOCK)
		graph->throws |= mark_throws(arcs, count);
	if (rules != RULES_LLVM)
		sort_by_destination(arcs, count);
	return real > 1 ? real : 0;
}

/* Most blocks only fall through, perhaps after a call, and have nothing to settle. Those are the
 * ones whose arcs weigh less than 2 in all. */
static inline uint32_t weight_of(const struct arc *arc)
{
	return (uint32_t) !(arc->flags & ARC_FAKE) + !(arc->flags & (ARC_FAKE | ARC_FALLTHROUGH));
}

struct graph graph_build(struct notes *notes, const struct notes_function *function,
			 struct arena *arena)
{
	struct arc *const arcs = notes->arcs.items + function->arcs.first;
	uint32_t *const first_arc = arena_zeroed(arena, uint32_t, 2 * function->block_count + 1);
	uint32_t *const branches = first_arc + function->block_count + 1;
	const enum counting_rules rules = notes->format.rules;
	struct graph graph = {
		arcs, first_arc, branches, function->arcs.count, function->block_count, false
	};

	/* Block by block, the loops would be too short and uneven to predict. Until a block is
	 * settled, its place in `branches` holds its weight. */
	for (uint32_t i = 0; i < graph.arc_count; i++) {
		first_arc[arcs[i].from + 1] = i + 1;
		branches[arcs[i].from] += weight_of(&arcs[i]);
	}
	for (uint32_t block = 0, first = 0; block < graph.block_count; block++) {
		const uint32_t end = (uint32_t)larger_of(first_arc[block + 1], first);

		first_arc[block + 1] = end;
		branches[block] =
			branches[block] < 2 ? 0 : settle_block(&graph, arcs + first, block, rules);
		first = end;
	}
	return graph;
}

uint32_t graph_only_successor(const struct graph *graph, uint32_t block)
{
	uint32_t successor = NO_INDEX;

	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
		if (graph->arcs[i].flags & ARC_FAKE)
			continue;
		if (successor != NO_INDEX)
			return NO_INDEX;
		successor = graph->arcs[i].to;
	}
	return successor;
}

bool graph_may_throw(const struct graph *graph, uint32_t block)
{
	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++)
		if (graph->arcs[i].flags & ARC_THROW)
			return true;
	return false;
}

const bool *graph_exceptional_blocks(const struct graph *graph, struct arena *arena)
{
	if (!graph->throws)
		return NULL;

	bool *const exceptional = arena_array(arena, bool, graph->block_count);
	uint32_t *const pending = arena_array(arena, uint32_t, graph->block_count);
	uint32_t pending_count = 0;

	memset(exceptional, true, graph->block_count);
	exceptional[ENTRY_BLOCK] = false;
	pending[pending_count++] = ENTRY_BLOCK;
	while (pending_count > 0) {
		const uint32_t block = pending[--pending_count];

		for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
			const struct arc *const arc = &graph->arcs[i];

			if (arc->flags & (ARC_FAKE | ARC_THROW) || !exceptional[arc->to])
				continue;
			exceptional[arc->to] = false;
			pending[pending_count++] = arc->to;
		}
	}
	return exceptional;
}

/* Enters the blocks that `block` leads to, by exceptions or else by the other arcs. */
static uint32_t spread(const struct graph *graph, uint32_t block, bool by_throws, uint32_t *depths,
		       uint32_t *found)
{
	uint32_t count = 0;

	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
		const struct arc *const arc = &graph->arcs[i];

		if (depths[arc->to] != UINT32_MAX || ((arc->flags & ARC_THROW) != 0) != by_throws)
			continue;
		depths[arc->to] = depths[block] + by_throws;
		found[count++] = arc->to;
	}
	return count;
}

const uint32_t *graph_throw_depths(const struct graph *graph, struct arena *arena)
{
	if (!graph->throws)
		return NULL;

	uint32_t *const depths = arena_array(arena, uint32_t, graph->block_count);
	uint32_t *const found = arena_array(arena, uint32_t, graph->block_count); /* by depth */
	uint32_t count = 0;

	memset(depths, 0xff, graph->block_count * sizeof(*depths));
	depths[ENTRY_BLOCK] = 0;
	found[count++] = ENTRY_BLOCK;
	for (uint32_t first = 0; first < count;) {
		for (uint32_t i = first; i < count; i++)
			count += spread(graph, found[i], false, depths, found + count);
		for (const uint32_t end = count; first < end; first++)
			count += spread(graph, found[first], true, depths, found + count);
	}
	return depths;
}
