#include "gcov/unexecuted.h"

/* Of the ordinary blocks that list a record. */
struct block_tally {
	uint32_t listed;
	uint32_t run; /* in the latest counts file */
	bool has_branches;
};

/* Counts the function's blocks as listed or, if there is a `flow`, those that ran. */
static void tally(const struct unexecuted *unexecuted, uint32_t function, const struct flow *flow)
{
	const struct object *const object = unexecuted->object;
	const struct slice mentions = object->notes->functions.items[function].mentions;
	const bool *const exceptional = unexecuted->exceptional[function];

	for (uint32_t i = mentions.first; i < mentions.first + mentions.count; i++) {
		const uint32_t record = object->layout.record_of[i];
		const uint32_t block = object->notes->mentions.items[i].block;

		if (record == NO_INDEX || (exceptional && exceptional[block]))
			continue;
		if (flow)
			unexecuted->tallies[record].run += flow->blocks[block].out != 0;
		else
			unexecuted->tallies[record].listed++;
	}
}

bool unexecuted_start(struct unexecuted *unexecuted, struct object *object, struct error *error)
{
	const struct layout *const layout = &object->layout;
	const struct notes *const notes = object->notes;

	*unexecuted = (struct unexecuted){ .object = object };
	if (!notes->format.unreached_by_line)
		return true;
	unexecuted->exceptional = arena_array(object->arena, const bool *, notes->functions.count);
	unexecuted->tallies = arena_zeroed(object->arena, struct block_tally, layout->record_count);
	for (uint32_t f = 0; f < notes->functions.count; f++) {
		if (!layout->functions[f].reported)
			continue;
		if (!object_prepare(object, f, error))
			return false;
		unexecuted->exceptional[f] =
			graph_exceptional_blocks(&object->functions[f].flow.graph, object->arena);
		tally(unexecuted, f, NULL);
	}

	uint32_t *const arcs = arena_array(object->arena, uint32_t, notes->arcs.count);
	enum branch_kind *const kinds =
		arena_array(object->arena, enum branch_kind, notes->arcs.count);

	for (uint32_t i = 0; i < layout->attachment_count; i++) {
		const struct attachment *const attachment = &layout->attachments[i];

		unexecuted->tallies[attachment->record].has_branches |=
			graph_branches(&object->functions[attachment->function].flow.graph,
				       attachment->block, arcs, kinds) > 0;
	}
	return true;
}

void unexecuted_apply(const struct unexecuted *unexecuted)
{
	struct object *const object = unexecuted->object;

	if (!unexecuted->tallies)
		return;
	for (uint32_t f = 0; f < object->notes->functions.count; f++)
		if (object->functions[f].ran)
			tally(unexecuted, f, &object->functions[f].flow);
	for (uint32_t i = 0; i < object->touched_count; i++) {
		struct block_tally *const blocks = &unexecuted->tallies[object->touched[i]];

		if (!blocks->has_branches && blocks->run < blocks->listed)
			object->records[object->touched[i]].latest = 0;
		blocks->run = 0;
	}
}
