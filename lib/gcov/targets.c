#include "gcov/targets.h"

/* The searches are bounded, so that they end in a loop of empty blocks, and stay linear in a large
 * switch. */
enum { MOST_BLOCKS = 16, MOST_MENTIONS = 16, MOST_CALL_ARCS = 4 };

struct targets targets_start(const struct notes *notes, const struct notes_function *function,
			     const struct graph *graph, struct arena *arena)
{
	const struct targets targets = { graph, notes->mentions.items + function->mentions.first,
					 arena_zeroed(arena, struct slice, graph->block_count) };

	for (uint32_t i = 0; i < function->mentions.count; i++) {
		struct slice *const listed = &targets.listed[targets.mentions[i].block];

		if (listed->count == 0)
			listed->first = i;
		listed->count += listed->first + listed->count == i;
	}
	return targets;
}

/* Returns 0 if the block lists no line of `file`. */
static uint32_t first_line(const struct targets *targets, uint32_t block, uint32_t file)
{
	const struct slice listed = targets->listed[block];

	for (uint32_t i = 0; i < smaller_of(listed.count, MOST_MENTIONS); i++) {
		const struct mention *const mention = &targets->mentions[listed.first + i];

		if (mention->file == file && mention->line != 0)
			return mention->line;
	}
	return 0;
}

void targets_find(const struct targets *targets, const struct arc *arc, uint32_t file,
		  struct branch *branch)
{
	const struct graph *const graph = targets->graph;
	uint32_t block = arc->to;

	if (graph_degree(graph, arc->from) <= MOST_CALL_ARCS && graph_may_throw(graph, arc->from)) {
		branch->target = arc->flags & ARC_THROW ? TARGET_THROW : TARGET_AFTER_CALL;
		return;
	}
	for (uint32_t step = 0; step < MOST_BLOCKS && block != NO_INDEX; step++) {
		if (block == EXIT_BLOCK) {
			branch->target = TARGET_RETURN;
			return;
		}
		branch->place = first_line(targets, block, file);
		if (branch->place != 0) {
			branch->target = TARGET_LINE;
			return;
		}
		block = graph_only_successor(graph, block);
	}
}
