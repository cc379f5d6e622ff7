#include "gcov/unexecuted.h"

bool unexecuted_start(struct unexecuted *unexecuted, struct object *object, struct error *error)
{
	const struct layout *const layout = &object->layout;

	*unexecuted = (struct unexecuted){ .object = object };
	if (!object->notes->format.unreached_by_line)
		return true;
	object_keep_tallies(object);
	for (uint32_t f = 0; f < object->notes->functions.count; f++)
		if (layout->functions[f].reported && !object_prepare(object, f, error))
			return false;
	unexecuted->has_branches = arena_zeroed(object->arena, bool, layout->record_count);
	for (uint32_t i = 0; i < layout->attachment_count; i++) {
		const struct attachment *const attachment = &layout->attachments[i];
		const struct graph *const graph =
			&object->functions[attachment->function].flow.graph;

		unexecuted->has_branches[attachment->record] |=
			graph->branches[attachment->block] > 0;
	}
	return true;
}

void unexecuted_apply(const struct unexecuted *unexecuted)
{
	struct object *const object = unexecuted->object;

	for (uint32_t i = 0; unexecuted->has_branches && i < object->touched_count; i++) {
		const uint32_t record = object->touched[i];

		if (!unexecuted->has_branches[record] &&
		    object->tallies[record].run < object->tallies[record].listed)
			object->records[record].latest = 0;
	}
}
