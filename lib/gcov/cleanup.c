#include "gcov/cleanup.h"

/* Of one function on one record. */
struct line_facts {
	uint32_t least_depth;
	uint32_t clean_ups; /* that have not been matched with a twin */
};

/* Whether `block` only chooses whether to make one call, which cannot throw. That is what
 * "destroy it if it was made" looks like. */
static bool guards_a_call(const struct graph *graph, uint32_t block)
{
	if (graph_degree(graph, block) != 2)
		return false;

	const struct arc *const arcs = &graph->arcs[graph->first_arc[block]];

	return !((arcs[0].flags | arcs[1].flags) & ARC_FAKE) &&
	       graph_degree(graph, arcs[0].to) == 2 &&
	       graph_only_successor(graph, arcs[0].to) == arcs[1].to;
}

/* A temporary in one arm of &&, || or ?: is tested for on the ordinary way out too. Unlike the body
 * of an `if`, its destructor does not lie on a later line than the test. Claims the clean-up of
 * which the attachment `test` is the twin, if there is one. */
static bool claim_twin(const struct object *object, const struct attachment *test,
		       struct line_facts *facts)
{
	const struct graph *const graph = &object->functions[test->function].flow.graph;
	const struct attachment *const call = test + 1;
	const struct line_record *const records = object->layout.records;

	if (!guards_a_call(graph, test->block) ||
	    call->block != graph->arcs[graph->first_arc[test->block]].to ||
	    records[call->record].line > records[test->record].line)
		return false;

	struct line_facts *const line =
		&facts[facts[call->record].clean_ups ? call->record : test->record];

	if (line->clean_ups == 0)
		return false;
	line->clean_ups--;
	return true;
}

static void find_least_depths(const struct object *object, uint32_t function,
			      const uint32_t *depths, struct line_facts *facts)
{
	const struct slice mentions = object->notes->functions.items[function].mentions;
	const uint32_t *const record_of = object->layout.record_of;

	for (uint32_t i = mentions.first; i < mentions.first + mentions.count; i++)
		if (record_of[i] != NO_INDEX)
			facts[record_of[i]] = (struct line_facts){ UINT32_MAX, 0 };
	for (uint32_t i = mentions.first; i < mentions.first + mentions.count; i++) {
		const uint32_t depth = depths[object->notes->mentions.items[i].block];

		if (record_of[i] != NO_INDEX && depth < facts[record_of[i]].least_depth)
			facts[record_of[i]].least_depth = depth;
	}
}

static void find_in_function(const struct object *object, uint32_t function,
			     struct line_facts *facts, enum branch_cause *causes)
{
	const struct layout *const layout = &object->layout;
	const struct graph *const graph = &object->functions[function].flow.graph;
	const struct slice range = layout->functions[function].attachments;
	const uint32_t *const depths = graph_throw_depths(graph, object->arena);

	if (!depths)
		return;
	find_least_depths(object, function, depths, facts);
	for (uint32_t i = range.first; i < range.first + range.count; i++) {
		const uint32_t block = layout->attachments[i].block;
		struct line_facts *const line = &facts[layout->attachments[i].record];

		if (graph_may_throw(graph, block)) {
			causes[i] = CAUSE_THROW;
		} else if (depths[block] > line->least_depth) {
			causes[i] = CAUSE_CLEAN_UP;
			line->clean_ups += guards_a_call(graph, block);
		}
	}
	for (uint32_t i = range.first; i + 1 < range.first + range.count; i++)
		if (causes[i] == CAUSE_SOURCE && claim_twin(object, &layout->attachments[i], facts))
			causes[i] = CAUSE_CLEAN_UP;
}

/* gcov counts a record by the blocks that are attached to it, and only failing those by the blocks
 * that list it. */
static void clear_ordinary_lines(const struct object *object, uint32_t function, bool *is_thrown)
{
	const struct notes *const notes = object->notes;
	const struct layout *const layout = &object->layout;
	const struct slice mentions = notes->functions.items[function].mentions;
	const struct slice attachments = layout->functions[function].attachments;
	const bool *const exceptional =
		graph_exceptional_blocks(&object->functions[function].flow.graph, object->arena);

	for (uint32_t i = mentions.first; i < mentions.first + mentions.count; i++) {
		const uint32_t record = layout->record_of[i];

		if (record != NO_INDEX && layout->records[record].first_attachment == NO_INDEX &&
		    !(exceptional && exceptional[notes->mentions.items[i].block]))
			is_thrown[record] = false;
	}
	for (uint32_t i = attachments.first; i < attachments.first + attachments.count; i++)
		if (!(exceptional && exceptional[layout->attachments[i].block]))
			is_thrown[layout->attachments[i].record] = false;
}

bool cleanup_find_thrown_lines(struct object *object, struct error *error)
{
	bool *const is_thrown = arena_array(object->arena, bool, object->layout.record_count);

	memset(is_thrown, true, object->layout.record_count);
	for (uint32_t function = 0; function < object->notes->functions.count; function++) {
		if (!object->layout.functions[function].reported)
			continue;
		if (!object_prepare(object, function, error))
			return false;
		clear_ordinary_lines(object, function, is_thrown);
	}
	object->is_thrown = is_thrown;
	return true;
}

/* The code that starts, resumes and destroys a coroutine lies on its first and last lines. */
static void find_in_coroutine(const struct object *object, uint32_t function,
			      enum branch_cause *causes)
{
	const struct notes_function *const body = &object->notes->functions.items[function];
	const struct layout *const layout = &object->layout;
	const struct slice range = layout->functions[function].attachments;

	for (uint32_t i = range.first; i < range.first + range.count; i++) {
		const uint32_t line = layout->records[layout->attachments[i].record].line;

		if (body->starts_coroutine ||
		    (body->start_line < body->end_line &&
		     (line == body->start_line || line == body->end_line)))
			causes[i] = CAUSE_COROUTINE;
	}
}

const enum branch_cause *cleanup_find_causes(const struct object *object)
{
	const struct layout *const layout = &object->layout;
	struct line_facts *const facts =
		arena_array(object->arena, struct line_facts, layout->record_count);
	enum branch_cause *const causes =
		arena_zeroed(object->arena, enum branch_cause, layout->attachment_count);

	for (uint32_t function = 0; function < object->notes->functions.count; function++) {
		const struct notes_function *const noted =
			&object->notes->functions.items[function];

		if (layout->functions[function].attachments.count > 0)
			find_in_function(object, function, facts, causes);
		if (noted->is_coroutine_body || noted->starts_coroutine)
			find_in_coroutine(object, function, causes);
	}
	return causes;
}
