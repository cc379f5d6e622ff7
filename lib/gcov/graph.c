#include "gcov/graph.h"

#include "base/number.h"

static int compare_arcs(const void *left, const void *right)
{
	const struct arc *const a = left;
	const struct arc *const b = right;

	return a->to != b->to ? compare_numbers(a->to, b->to)
			      : compare_numbers(a->position, b->position);
}

static inline void sort_by_destination(struct arc *arcs, uint32_t count)
{
	if (count > 2) {
		sort_array(arcs, count, sizeof(*arcs), compare_arcs);
	} else if (count == 2 && arcs[0].to > arcs[1].to) {
		const struct arc first = arcs[0];

		arcs[0] = arcs[1];
		arcs[1] = first;
	}
}

struct graph graph_build(struct notes *notes, const struct notes_function *function,
			 struct arena *arena)
{
	struct arc *const arcs = notes->arcs.items + function->arcs.first;
	uint32_t *const first_arc = arena_array(arena, uint32_t, function->block_count + 1);
	uint32_t end = 0;

	for (uint32_t block = 0; block < function->block_count; block++) {
		first_arc[block] = end;
		while (end < function->arcs.count && arcs[end].from == block)
			end++;
		if (notes->format.rules != RULES_LLVM)
			sort_by_destination(arcs + first_arc[block], end - first_arc[block]);
	}
	first_arc[function->block_count] = end;
	return (struct graph){ arcs, first_arc, function->arcs.count, function->block_count };
}

static bool ends_in_call(const struct graph *graph, uint32_t block)
{
	if (block == ENTRY_BLOCK)
		return false;
	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++)
		if (graph->arcs[i].flags & ARC_FAKE)
			return true;
	return false;
}

/* After a call, control either falls through or was thrown. */
static bool is_throw(const struct arc *arc, bool after_call)
{
	return after_call && !(arc->flags & (ARC_FAKE | ARC_FALLTHROUGH));
}

uint32_t graph_branches(const struct graph *graph, uint32_t block, uint32_t *arcs,
			enum branch_kind *kinds)
{
	if (graph_degree(graph, block) < 2)
		return 0;

	const bool after_call = ends_in_call(graph, block);
	uint32_t count = 0;

	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
		const struct arc *const arc = &graph->arcs[i];

		if (arc->flags & ARC_FAKE)
			continue;
		arcs[count] = i;
		if (is_throw(arc, after_call))
			kinds[count++] = BRANCH_EXCEPTION;
		else if (arc->flags & ARC_FALLTHROUGH)
			kinds[count++] = BRANCH_FALLTHROUGH;
		else
			kinds[count++] = BRANCH_PLAIN;
	}
	return count > 1 ? count : 0;
}

bool graph_may_throw(const struct graph *graph, uint32_t block)
{
	if (!ends_in_call(graph, block))
		return false;
	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++)
		if (is_throw(&graph->arcs[i], true))
			return true;
	return false;
}

static bool throws(const struct graph *graph)
{
	for (uint32_t block = 0; block < graph->block_count; block++)
		if (graph_may_throw(graph, block))
			return true;
	return false;
}

const bool *graph_exceptional_blocks(const struct graph *graph, struct arena *arena)
{
	if (!throws(graph))
		return NULL;

	bool *const exceptional = arena_array(arena, bool, graph->block_count);
	uint32_t *const pending = arena_array(arena, uint32_t, graph->block_count);
	uint32_t pending_count = 0;

	memset(exceptional, true, graph->block_count);
	exceptional[ENTRY_BLOCK] = false;
	pending[pending_count++] = ENTRY_BLOCK;
	while (pending_count > 0) {
		const uint32_t block = pending[--pending_count];
		const bool after_call = ends_in_call(graph, block);

		for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
			const struct arc *const arc = &graph->arcs[i];

			if (arc->flags & ARC_FAKE || is_throw(arc, after_call) ||
			    !exceptional[arc->to])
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
	const bool after_call = ends_in_call(graph, block);
	uint32_t count = 0;

	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
		const struct arc *const arc = &graph->arcs[i];

		if (depths[arc->to] != UINT32_MAX || is_throw(arc, after_call) != by_throws)
			continue;
		depths[arc->to] = depths[block] + by_throws;
		found[count++] = arc->to;
	}
	return count;
}

const uint32_t *graph_throw_depths(const struct graph *graph, struct arena *arena)
{
	if (!throws(graph))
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
