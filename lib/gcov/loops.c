#include "gcov/loops.h"

#include <stdbool.h>

#include "base/number.h"

#define NONE UINT32_MAX

struct loop_edge {
	uint64_t left; /* of its count */
	uint32_t from;
	uint32_t to;
	uint32_t next_incoming; /* with the same destination */
};

struct loop_node {
	uint32_t block;
	uint32_t first_edge; /* the edges before it are used up */
	uint32_t end_edge;
	uint32_t edge; /* the one that the search is following */

	/* gcov's search */
	uint32_t first_incoming;
	uint32_t leads_to; /* the latest start that the node was found to reach */
	uint64_t visit;    /* the latest search that came here */

	/* llvm-cov's search */
	uint32_t depth; /* its place on the path, or NONE */
};

void loop_graph_clear(struct loop_graph *graph)
{
	graph->nodes.count = graph->edges.count = graph->stack.count = 0;
}

void loop_graph_free(struct loop_graph *graph)
{
	vector_free(&graph->nodes);
	vector_free(&graph->edges);
	vector_free(&graph->stack);
}

void loop_graph_add_node(struct loop_graph *graph, uint32_t block)
{
	const uint32_t edge = (uint32_t)graph->edges.count;

	*vector_push(&graph->nodes) = (struct loop_node){
		.block = block,
		.first_edge = edge,
		.end_edge = edge,
		.edge = edge,
		.first_incoming = NONE,
		.leads_to = NONE,
		.depth = NONE,
	};
}

void loop_graph_add_edge(struct loop_graph *graph, uint32_t to, uint64_t count)
{
	const uint32_t from = (uint32_t)graph->nodes.count - 1;

	*vector_push(&graph->edges) = (struct loop_edge){ count, from, to, NONE };
	graph->nodes.items[from].end_edge++;
}

static struct loop_node *node_at_depth(const struct loop_graph *graph, size_t depth)
{
	return &graph->nodes.items[graph->stack.items[depth]];
}

static struct loop_edge *edge_at_depth(const struct loop_graph *graph, size_t depth)
{
	return &graph->edges.items[node_at_depth(graph, depth)->edge];
}

/* Cancels the cycle that the path on the stack makes from `depth` on, and gives its turns. */
static uint64_t cancel(struct loop_graph *graph, size_t depth)
{
	uint64_t turns = UINT64_MAX;

	for (size_t i = depth; i < graph->stack.count; i++)
		turns = smaller_of(turns, edge_at_depth(graph, i)->left);
	for (size_t i = depth; i < graph->stack.count; i++)
		edge_at_depth(graph, i)->left -= turns;
	return turns;
}

static void link_incoming_edges(struct loop_graph *graph)
{
	for (uint32_t i = 0; i < graph->edges.count; i++) {
		struct loop_edge *const edge = &graph->edges.items[i];

		edge->next_incoming = graph->nodes.items[edge->to].first_incoming;
		graph->nodes.items[edge->to].first_incoming = i;
	}
}

/* Marks the nodes that reach `start` without passing a lower block. Only they can be on its
 * cycles, and keeping to them makes each search as small as its loop and not as its line. */
static void mark_ways_back(struct loop_graph *graph, uint32_t start)
{
	struct loop_node *const nodes = graph->nodes.items;

	nodes[start].leads_to = start;
	graph->stack.count = 0;
	*vector_push(&graph->stack) = start;
	while (graph->stack.count > 0) {
		uint32_t i = node_at_depth(graph, --graph->stack.count)->first_incoming;

		for (; i != NONE; i = graph->edges.items[i].next_incoming) {
			const struct loop_edge *const edge = &graph->edges.items[i];
			struct loop_node *const from = &nodes[edge->from];

			if (!edge->left || from->leads_to == start ||
			    from->block < nodes[start].block)
				continue;
			from->leads_to = start;
			*vector_push(&graph->stack) = edge->from;
		}
	}
}

static void visit(struct loop_graph *graph, uint32_t index, uint64_t search)
{
	struct loop_node *const node = &graph->nodes.items[index];

	while (node->first_edge < node->end_edge && !graph->edges.items[node->first_edge].left)
		node->first_edge++;
	node->edge = node->first_edge;
	node->visit = search;
	*vector_push(&graph->stack) = index;
}

/* Leaves the first cycle through `start` on the stack. */
static bool find_cycle(struct loop_graph *graph, uint32_t start, uint64_t search)
{
	graph->stack.count = 0;
	visit(graph, start, search);
	while (graph->stack.count > 0) {
		struct loop_node *const node = node_at_depth(graph, graph->stack.count - 1);

		if (node->edge == node->end_edge) {
			graph->stack.count--;
			continue;
		}

		const struct loop_edge *const edge = &graph->edges.items[node->edge];
		const struct loop_node *const to = &graph->nodes.items[edge->to];

		if (edge->left && edge->to == start)
			return true;
		if (edge->left && to->leads_to == start && to->visit != search)
			visit(graph, edge->to, search);
		else
			node->edge++;
	}
	return false;
}

uint64_t loops_count_as_gcov(struct loop_graph *graph)
{
	uint64_t turns = 0;
	uint64_t search = 0;

	link_incoming_edges(graph);
	for (uint32_t start = 0; start < graph->nodes.count; start++) {
		mark_ways_back(graph, start);
		while (find_cycle(graph, start, ++search))
			turns += cancel(graph, 0);
	}
	return turns;
}

static void extend_path(struct loop_graph *graph, uint32_t index)
{
	graph->nodes.items[index].depth = (uint32_t)graph->stack.count;
	*vector_push(&graph->stack) = index;
}

static void shorten_path(struct loop_graph *graph, size_t length)
{
	while (graph->stack.count > length)
		node_at_depth(graph, --graph->stack.count)->depth = NONE;
}

/* llvm-cov starts afresh after each cycle. It then walks the same path up to the first edge
 * that was used up, so going back to that edge comes to the same. */
static uint64_t cancel_cycles_from(struct loop_graph *graph, uint32_t start)
{
	uint64_t turns = 0;

	extend_path(graph, start);
	while (graph->stack.count > 0) {
		struct loop_node *const node = node_at_depth(graph, graph->stack.count - 1);

		if (node->edge == node->end_edge) {
			shorten_path(graph, graph->stack.count - 1);
			continue;
		}

		const struct loop_edge *const edge = &graph->edges.items[node->edge];
		const struct loop_node *const to = &graph->nodes.items[edge->to];

		if (!edge->left || to == node || to->edge == to->end_edge) {
			node->edge++;
		} else if (to->depth == NONE) {
			extend_path(graph, edge->to);
		} else {
			size_t depth = to->depth;

			turns += cancel(graph, depth);
			while (edge_at_depth(graph, depth)->left)
				depth++;
			shorten_path(graph, depth + 1);
		}
	}
	return turns;
}

uint64_t loops_count_as_llvm(struct loop_graph *graph)
{
	uint64_t turns = 0;

	for (uint32_t start = 0; start < graph->nodes.count; start++)
		turns += cancel_cycles_from(graph, start);
	return turns;
}
