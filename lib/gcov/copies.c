#include "gcov/copies.h"

bool lists_foreign_lines(const struct notes_function *function, const struct mention *mentions)
{
	for (uint32_t i = 0; i < function->mentions.count; i++)
		if (mentions[i].line != 0 &&
		    is_foreign(function, mentions[i].file, mentions[i].line))
			return true;
	return false;
}

/* The copy that a test is in, by the index of its block's last mention. It is that of the test
 * before it on its line, unless the code between went on to a later line, or back to the caller. */
static uint32_t copy_of(const struct notes_function *function, const struct mention *mentions,
			uint32_t index, const struct graph *graph,
			const struct copied_block *blocks)
{
	enum { MOST_STEPS = 256 };
	const struct mention *const own = &mentions[index];

	for (const struct mention *earlier = own;
	     earlier > mentions && own - earlier < MOST_STEPS;) {
		earlier--;
		if (earlier->line != 0 &&
		    (!is_foreign(function, earlier->file, earlier->line) ||
		     (earlier->file == own->file && earlier->line > own->line)))
			break;
		if (earlier->block != own->block && earlier->file == own->file &&
		    earlier->line == own->line && graph->branches[earlier->block] > 0)
			return blocks[earlier->block].copy;
	}
	return index + 1;
}

/* A block lists each line once. So the caller's test of an inlined result ends in a foreign line
 * too, but all its arcs lead back to the caller's lines. */
const struct copied_block *copies_find(const struct object *object, uint32_t index)
{
	const struct notes_function *const function = &object->notes->functions.items[index];
	const struct mention *const mentions =
		object->notes->mentions.items + function->mentions.first;
	const struct graph *const graph = &object->functions[index].flow.graph;

	if (object->notes->format.rules != RULES_GCC_8 || !lists_foreign_lines(function, mentions))
		return NULL;

	struct copied_block *const blocks =
		arena_zeroed(object->arena, struct copied_block, graph->block_count);
	enum start { UNSEEN, OWN, FOREIGN };
	uint8_t *const starts = arena_zeroed(object->arena, uint8_t, graph->block_count);

	for (uint32_t i = 0; i < function->mentions.count; i++) {
		const struct mention *const mention = &mentions[i];
		const bool is_own = !is_foreign(function, mention->file, mention->line);

		if (mention->line == 0)
			continue;
		if (starts[mention->block] == UNSEEN)
			starts[mention->block] = is_own ? OWN : FOREIGN;
		blocks[mention->block] = (struct copied_block){
			object->layout.record_of[function->mentions.first + i],
			is_own || graph->branches[mention->block] == 0
				? 0
				: copy_of(function, mentions, i, graph, blocks)
		};
	}
	for (uint32_t block = 0; block < graph->block_count; block++) {
		bool stays = starts[block] == FOREIGN;

		for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++)
			stays |= starts[graph->arcs[i].to] == FOREIGN;
		if (!stays)
			blocks[block].copy = 0;
	}
	return blocks;
}
