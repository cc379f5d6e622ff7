#include "gcov/object.h"

/* A block's arcs are looked at, and its branches reported, once for each time it is attached.
 * Compilers stay within a few times the number of arcs; a crafted file could square it. */
#define WORK_ALLOWANCE (UINT64_C(1) << 22)
#define WORK_PER_ARC 64

enum {
	AHEAD = 8, /* functions, enough to hide a miss in the cache */
	LINES_BETWEEN_PAUSES = 512,
};

struct object object_start(struct notes *notes, struct layout_scope scope, struct arena *arena)
{
	const struct layout layout = layout_build(notes, scope, arena);

	return (struct object){
		.notes = notes,
		.arena = arena,
		.layout = layout,
		.functions = arena_zeroed(arena, struct object_function, notes->functions.count),
		.records = arena_zeroed(arena, struct object_record, layout.record_count),
		.touched = arena_array(arena, uint32_t, layout.record_count),
		.work_left = WORK_ALLOWANCE + WORK_PER_ARC * (uint64_t)notes->arcs.count,
	};
}

void object_keep_tallies(struct object *object)
{
	if (!object->tallies)
		object->tallies = arena_zeroed(object->arena, struct block_tally,
					       object->layout.record_count);
}

static void tally_listed(struct object *object, uint32_t index)
{
	const struct slice mentions = object->notes->functions.items[index].mentions;
	const bool *const exceptional =
		graph_exceptional_blocks(&object->functions[index].flow.graph, object->arena);

	object->functions[index].exceptional = exceptional;
	for (uint32_t i = mentions.first; i < mentions.first + mentions.count; i++) {
		const uint32_t record = object->layout.record_of[i];

		if (record != NO_INDEX)
			object->tallies[record].listed +=
				!exceptional ||
				!exceptional[object->notes->mentions.items[i].block];
	}
}

bool object_prepare(struct object *object, uint32_t function, struct error *error)
{
	const struct notes_function *const noted = &object->notes->functions.items[function];
	const struct slice attachments = object->layout.functions[function].attachments;
	struct graph *const graph = &object->functions[function].flow.graph;
	uint64_t work = 0;

	if (graph->first_arc)
		return true;
	*graph = graph_build(object->notes, noted, object->arena);
	for (uint32_t i = attachments.first; i < attachments.first + attachments.count; i++)
		work += graph_degree(graph, object->layout.attachments[i].block);
	if (work > object->work_left)
		return fail_as(
			error, ERROR_CORRUPT,
			"function '%.*s' repeats its branches on more lines than any compiler does",
			FUNCTION_NAME(noted));
	object->work_left -= work;
	if (object->tallies)
		tally_listed(object, function);
	return true;
}

static inline void add_to_record(struct object *object, uint32_t index, uint64_t count)
{
	struct object_record *const record = &object->records[index];

	if (!record->touched) {
		record->touched = true;
		object->touched[object->touched_count++] = index;
	}
	record->latest += count;
}

/* A record with no block attached counts the blocks that list it. One with any, even of a
 * function that never ran, counts entries and loops instead. GCC 7 knows only the first way. */
static void count_lines(struct object *object, uint32_t function, struct line_counter *counter)
{
	const struct notes *const notes = object->notes;
	const struct layout *const layout = &object->layout;
	const struct flow *const flow = &object->functions[function].flow;
	const struct slice mentions = notes->functions.items[function].mentions;
	const struct slice attachments = layout->functions[function].attachments;
	const bool *const exceptional = object->functions[function].exceptional;
	const enum counting_rules rules = notes->format.rules;

	for (uint32_t i = mentions.first; i < mentions.first + mentions.count; i++) {
		const uint32_t record = layout->record_of[i];

		if (record == NO_INDEX)
			continue;

		const uint32_t block = notes->mentions.items[i].block;
		const bool sums = rules == RULES_GCC_7 ||
				  layout->records[record].first_attachment == NO_INDEX;

		add_to_record(object, record, sums ? flow->blocks[block].out : 0);
		if (object->tallies && !(exceptional && exceptional[block]))
			object->tallies[record].run += flow->blocks[block].out != 0;
	}
	if (rules == RULES_GCC_7)
		return;
	for (uint32_t i = attachments.first; i < attachments.first + attachments.count; i++)
		if (layout->attachments[i].leads)
			object->records[layout->attachments[i].record].latest +=
				line_count(counter, layout, i, flow, rules);
}

static bool solve(struct object *object, uint32_t index, const struct cursor *counters,
		  struct error *error)
{
	const struct notes_function *const noted = &object->notes->functions.items[index];
	struct object_function *const function = &object->functions[index];

	if (!object_prepare(object, index, error))
		return false;
	if (!function->flow.blocks)
		flow_allocate(&function->flow, object->notes->format.rules, object->arena);
	if (!flow_solve(&function->flow, counters, object->notes->format.rules))
		return fail_as(error, ERROR_CORRUPT,
			       "the counters of function '%.*s' do not determine its flow graph",
			       FUNCTION_NAME(noted));

	const uint64_t calls = function->flow.blocks[ENTRY_BLOCK].out;

	function->calls = add_saturating(
		function->calls, object_clamp(object, calls, noted->file, noted->start_line));
	return true;
}

static void forget_latest(struct object *object)
{
	for (uint32_t i = 0; i < object->touched_count; i++) {
		struct object_record *const record = &object->records[object->touched[i]];

		record->latest = 0;
		record->touched = false;
		if (object->tallies)
			object->tallies[object->touched[i]].run = 0;
	}
	object->touched_count = 0;
	object->negatives.count = 0;
}

bool object_count(struct object *object, const struct function_counts *counts,
		  struct line_counter *counter, struct error *error)
{
	forget_latest(object);
	for (uint32_t i = 0; i < object->notes->functions.count; i++) {
		const bool ran = counts[i].arcs.left > 0 && object->layout.functions[i].reported;

		object->functions[i].ran = ran;
		if (!ran)
			continue;
		if (!solve(object, i, &counts[i].arcs, error))
			return false;
		count_lines(object, i, counter);
	}
	return true;
}

void object_add_latest(struct object *object)
{
	for (uint32_t i = 0; i < object->touched_count; i++) {
		const struct line_record *const place = &object->layout.records[object->touched[i]];
		struct object_record *const record = &object->records[object->touched[i]];

		record->total =
			add_saturating(record->total, object_clamp(object, record->latest,
								   place->file, place->line));
	}
}

void object_fold_record(const struct object *object, uint32_t index,
			const struct object_target *target)
{
	const struct line_record *const record = &object->layout.records[index];
	struct coverage *const coverage = object_target_enter(target, record->file);

	if (UNLIKELY(object->is_thrown && object->is_thrown[index]))
		coverage_add_thrown_line(
			coverage, (struct line){ object->records[index].total, record->line });
	else
		coverage_add_line(coverage, record->line, object->records[index].total);
}

bool object_target_pause(const struct object_target *target)
{
	const bool goes_on = fold_pause(target->fold);

	if (target->fold->sources.count == 0)
		object_target_forget(target);
	return goes_on;
}

void object_fold_lines(const struct object *object, const struct object_target *target)
{
	for (uint32_t i = 0; i < object->layout.record_count; i++) {
		/* Scattered lines take far more room in a table than in the notes. */
		if (i % LINES_BETWEEN_PAUSES == LINES_BETWEEN_PAUSES - 1 &&
		    !object_target_pause(target))
			return;
		object_fold_record(object, i, target);
	}
}

void object_fold_function(const struct object *object, uint32_t index,
			  const struct object_target *target)
{
	const struct notes_function *const noted = &object->notes->functions.items[index];

	/* A tracefile has no line 0, where clang puts its static initialisers. */
	if (!object->layout.functions[index].reported || !target->paths[noted->file].size ||
	    noted->start_line == 0 || noted->is_coroutine_body)
		return;

	const struct function function = {
		.name = noted->name,
		.name_hash = noted->name_hash,
		.count = object->functions[index].calls,
		.start_line = noted->start_line,
		.end_line = noted->end_line < noted->start_line ? 0 : noted->end_line,
	};

	coverage_add_function(object_target_enter(target, noted->file), &function);
}

void object_fold_functions(const struct object *object, const struct object_target *target)
{
	for (uint32_t i = 0; i < object->notes->functions.count; i++) {
		const struct notes_function *const noted = &object->notes->functions.items[i];

		if (i + AHEAD < object->notes->functions.count &&
		    target->coverages[noted[AHEAD].file])
			coverage_expect_function(target->coverages[noted[AHEAD].file],
						 noted[AHEAD].name_hash, noted[AHEAD].start_line);
		object_fold_function(object, i, target);
	}
}
