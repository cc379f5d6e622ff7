#include "gcov/routes.h"

/* The searches are bounded, so that they end in a loop of empty blocks, and stay linear in a large
 * switch. */
enum { MOST_BLOCKS = 16, MOST_MENTIONS = 16, MOST_CALL_ARCS = 4 };

struct routed_block {
	struct slice listed; /* its mentions */

	/* Of a test */
	uint32_t file;
	uint32_t line; /* 0 for any other block */
	uint32_t number;

	uint32_t next;  /* the test that it is, or comes to; or NO_INDEX */
	bool goes_back; /* on the way there */
	bool has_way_in;
	uint8_t landing; /* from 1 */
	enum { UNSEEN, ON_PATH, DONE } state;
};

struct router router_start(const struct notes *notes, const struct notes_function *function,
			   const struct graph *graph, struct arena *arena)
{
	const struct router router = { graph, notes->mentions.items + function->mentions.first,
				       arena_zeroed(arena, struct routed_block, graph->block_count),
				       .skips_lines = notes->format.rules == RULES_GCC_7,
				       .goes_by_number = notes->format.rules == RULES_LLVM };

	for (uint32_t i = 0; i < function->mentions.count; i++) {
		struct slice *const listed = &router.blocks[router.mentions[i].block].listed;

		if (listed->count == 0)
			listed->first = i;
		listed->count += listed->first + listed->count == i;
	}
	return router;
}

void router_add_test(const struct router *router, uint32_t block, uint32_t file, uint32_t line,
		     uint32_t number)
{
	router->blocks[block].file = file;
	router->blocks[block].line = line;
	router->blocks[block].number = number;
}

/* The arc by which control leaves a block that is no test, or NO_INDEX. Of a test for clean-up,
 * that is the later one, which skips the clean-up. */
static uint32_t way_on(const struct graph *graph, uint32_t block)
{
	for (uint32_t i = graph->first_arc[block + 1]; i-- > graph->first_arc[block];)
		if (!(graph->arcs[i].flags & (ARC_FAKE | ARC_THROW)))
			return i;
	return NO_INDEX;
}

/* Searches depth first from the entry. An arc to a block on the path goes round a loop. `order`
 * gets each block after those that its other arcs lead to. Returns how many that are. */
static uint32_t find_back_arcs(const struct router *router, uint32_t *order, struct arena *arena)
{
	const struct graph *const graph = router->graph;
	struct step {
		uint32_t block;
		uint32_t arc;
	} *const path = arena_array(arena, struct step, graph->block_count);
	uint32_t depth = 1;
	uint32_t count = 0;

	path[0] = (struct step){ ENTRY_BLOCK, graph->first_arc[ENTRY_BLOCK] };
	router->blocks[ENTRY_BLOCK].state = ON_PATH;
	while (depth > 0) {
		struct step *const step = &path[depth - 1];

		if (step->arc == graph->first_arc[step->block + 1]) {
			router->blocks[order[count++] = step->block].state = DONE;
			depth--;
			continue;
		}

		const uint32_t to = graph->arcs[step->arc].to;

		router->is_back[step->arc++] = router->blocks[to].state == ON_PATH;
		if (router->blocks[to].state == UNSEEN) {
			router->blocks[to].state = ON_PATH;
			path[depth++] = (struct step){ to, graph->first_arc[to] };
		}
	}
	return count;
}

/* The second time round, the heads of loops have their answers. */
static void find_next_tests(const struct router *router, const uint32_t *order, uint32_t count)
{
	const struct graph *const graph = router->graph;
	struct routed_block *const blocks = router->blocks;

	for (uint32_t i = 0; i < graph->block_count; i++)
		blocks[i].next = blocks[i].line ? i : NO_INDEX;
	for (uint32_t i = 0; i < 2 * count; i++) {
		struct routed_block *const block = &blocks[order[i < count ? i : i - count]];
		const uint32_t arc = block->next == NO_INDEX
					     ? way_on(graph, (uint32_t)(block - blocks))
					     : NO_INDEX;

		if (arc != NO_INDEX) {
			block->next = blocks[graph->arcs[arc].to].next;
			block->goes_back =
				router->is_back[arc] || blocks[graph->arcs[arc].to].goes_back;
		}
	}
}

/* Clang loses the arcs of some conditions, and then counts wrongly. */
static bool has_lost_arcs(const struct router *router)
{
	const struct graph *const graph = router->graph;

	for (uint32_t i = 0; i < graph->arc_count; i++)
		router->blocks[graph->arcs[i].to].has_way_in = true;
	for (uint32_t i = EXIT_BLOCK + 1; i < graph->block_count; i++)
		if (!router->blocks[i].has_way_in)
			return true;
	return false;
}

/* A lambda outside functions has a name of another form. */
static bool is_local(struct span name)
{
	return span_starts_with(name, SPAN("_ZZ")) ||
	       (span_starts_with(name, SPAN("_ZN")) &&
		(span_find(name, SPAN("$_")) ||
		 (span_find(name, SPAN("Ul")) && span_find(name, SPAN("_cl")))));
}

void router_trace(struct router *router, const struct notes *notes,
		  const struct notes_function *function, bool knows_order, struct arena *arena)
{
	const bool is_cxx = span_starts_with(function->name, SPAN("_Z")) ||
			    span_equal(function->name, SPAN("main"));
	uint32_t *const order = arena_array(arena, uint32_t, router->graph->block_count);

	if (notes->format.rules == RULES_LLVM && has_lost_arcs(router))
		return;
	router->is_back = arena_zeroed(arena, bool, router->graph->arc_count);
	find_next_tests(router, order, find_back_arcs(router, order, arena));
	router->traits = ROUTE_TRACED;
	router->knows_order = knows_order;
	if (is_local(function->name))
		router->traits |= ROUTE_IS_LOCAL;
	if (knows_order && notes->format.rules != RULES_LLVM &&
	    !(is_cxx && notes->format.inverts_loops))
		router->traits |= ROUTE_KEEPS_LOOPS;
}

/* Returns 0 if the block lists no line of `file`. */
static uint32_t first_line(const struct router *router, uint32_t block, uint32_t file)
{
	const struct slice listed = router->blocks[block].listed;

	for (uint32_t i = 0; i < smaller_of(listed.count, MOST_MENTIONS); i++) {
		const struct mention *const mention = &router->mentions[listed.first + i];

		if (mention->file == file && mention->line != 0)
			return mention->line;
	}
	return 0;
}

/* Sets the target. Returns the first block on the way that has a line, or NO_INDEX. */
static uint32_t find_target(const struct router *router, uint32_t block, uint32_t file,
			    uint32_t line, struct route *route)
{
	for (uint32_t step = 0; step < MOST_BLOCKS && block != NO_INDEX; step++) {
		const int64_t place = first_line(router, block, file);

		if (block == EXIT_BLOCK) {
			route->target = TARGET_RETURN;
			return block;
		}
		if (place != 0 && (int16_t)(place - line) == place - line) {
			route->target =
				is_dead_end(router->graph, block) ? TARGET_DEAD_END : TARGET_LINE;
			route->line = (int16_t)(place - line);
		}
		if (place != 0)
			return block;
		block = graph_only_successor(router->graph, block);
	}
	return NO_INDEX;
}

/* GCC writes the true arc first. Clang gives its block the lower number. */
static bool is_first(const struct router *router, const struct arc *arc)
{
	const struct graph *const graph = router->graph;

	for (uint32_t i = graph->first_arc[arc->from]; i < graph->first_arc[arc->from + 1]; i++)
		if (!(graph->arcs[i].flags & ARC_FAKE) &&
		    (router->goes_by_number ? graph->arcs[i].to < arc->to
					    : graph->arcs[i].position < arc->position))
			return false;
	return true;
}

static void add_landing(struct router *router, uint32_t landing, uint32_t line, struct route *route)
{
	const struct graph *const graph = router->graph;
	struct routed_block *const block = &router->blocks[landing];
	uint8_t *const numbered = &router->landings[route_line(route, line) % 256];

	if (block->landing == 0 && *numbered < NO_LANDING - 1)
		block->landing = ++*numbered;
	route->landing = block->landing ? block->landing : NO_LANDING;
	for (uint32_t i = 0; i < smaller_of(graph_degree(graph, landing), MOST_CALL_ARCS); i++)
		if (graph->arcs[graph->first_arc[landing] + i].flags & ARC_FAKE)
			route->traits |= ROUTE_CALLS;
}

struct route router_find(struct router *router, uint32_t index, uint32_t file, uint32_t line)
{
	const struct graph *const graph = router->graph;
	const struct arc *const arc = &graph->arcs[index];
	struct route route = { .target = TARGET_UNCERTAIN, .traits = ROUTE_BLURRED };

	if (graph_degree(graph, arc->from) <= MOST_CALL_ARCS && graph_may_throw(graph, arc->from)) {
		route.target = arc->flags & ARC_THROW ? TARGET_THROW : TARGET_AFTER_CALL;
		return route;
	}

	const uint32_t landing = find_target(router, arc->to, file, line, &route);
	const struct routed_block *const to = &router->blocks[arc->to];

	if (!router->is_back || router->blocks[arc->from].line == 0)
		return route;
	route.traits = router->traits |
		       (router->knows_order && is_first(router, arc) ? ROUTE_IS_FIRST : 0) |
		       (router->is_back[index] || to->goes_back ? ROUTE_GOES_BACK : 0);
	add_landing(router, landing == NO_INDEX || router->skips_lines ? arc->to : landing, line,
		    &route);
	route.next_test = NO_TEST;
	if (to->next == NO_INDEX)
		return route;

	const struct routed_block *const next = &router->blocks[to->next];
	const int64_t distance = (int64_t)next->line - line;

	if (next->file == file && (int8_t)distance == distance && next->number < NO_TEST) {
		route.next_line = (int8_t)distance;
		route.next_test = (uint8_t)next->number;
	}
	return route;
}
