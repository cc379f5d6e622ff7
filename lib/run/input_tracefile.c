/* The input format of lcov tracefiles. A unit is a tracefile, or a part of a large one. */
#include <stdatomic.h>

#include "base/cursor.h"
#include "engine/pool/worker.h"
#include "path/two_trees.h"
#include "run/inputs.h"
#include "tracefile/postponed.h"
#include "tracefile/survey.h"
#include <stdio.h>

/* Inputs mostly list the same sources, so a table that holds them all is never spilled again. */
#define TABLE_BUDGET (64 * MIB)

/* A worker's reply for a unit is this, the shards, the digests, the tests, and a sample of the
 * paths. */
struct reply {
	struct tracefile_style style;
	struct tracefile_style fragment_style;
	uint32_t input;
	uint32_t shard_count;
	uint64_t digests_size;
	uint64_t tests_size;
	bool has_postponed;
	char commit[LONGEST_STAMP];
	char suite[LONGEST_STAMP];
};

/* What the replies said of one input. */
struct input_facts {
	struct tracefile_style style;
	struct tracefile_style fragment_style;
	shard_list shards;
	struct path_sample paths;
};

/* The bits of a style that a worker has seen in a postponed section. */
enum { SHOWS_FUNCTIONS = 1 << (DIALECT_FULL + 1) }; /* and 1 << its dialect */

struct tracefile_reading {
	struct inputs *inputs;
	_Atomic uint8_t *shown; /* shared by all processes; parallel to the tracefiles */
	bool postpones;
	struct input_facts *facts; /* the coordinator's; parallel to the tracefiles */

	/* Each worker's own */
	struct tracefile_reader reader;
	struct postponed_reader postponed;
	struct path_sample paths; /* of the current unit */
};

#define SMALLEST_PART (1 * MIB)
#define LARGEST_PART (64 * MIB)

enum { PARTS_PER_WORKER = 8 };

struct part {
	struct tracefile_unit unit;
	uint64_t size;
	enum last_test finding;
	struct span last_test;
};

/* A worker's message is this, and then the name. */
struct survey_reply {
	uint32_t part;
	uint32_t finding;
};

struct cutter {
	VECTOR(struct part) parts;
	struct arena arena;
};

static uint64_t total_size(const struct operands *operands)
{
	uint64_t total = 0;

	for (size_t i = 0; i < operands->tracefiles.count; i++)
		total += operands->tracefiles.items[i].size;
	return total;
}

static void cut(struct cutter *cutter, const struct found_tracefile *input, uint32_t number,
		uint64_t size)
{
	const uint64_t count = input->size >= 2 * size && decoder_finds_plain(&input->place)
				       ? input->size / size
				       : 1;
	const uint64_t step = input->size / count;

	for (uint64_t i = 0; i < count; i++) {
		struct part *const part = vector_push(&cutter->parts);

		memset(part, 0, sizeof(*part));
		part->unit.part =
			(struct input_part){ input->place, i * step,
					     i + 1 < count ? (i + 1) * step : UINT64_MAX };
		part->unit.input = number;
		part->unit.side = input->side;
		part->size = step;
	}
}

/* In this pass, a unit's `input` is the number of the part. */
static bool find_last_test(struct worker *worker, void *context, struct span task,
			   struct error *error)
{
	const struct tracefile_unit unit = tracefile_unit_decode(task);
	const struct survey_reply reply = { unit.input,
					    survey_last_test(&unit.part, &worker->scratch) };

	(void)context;
	(void)error;
	worker_send(worker, SPAN_OF_OBJECT(reply), buffer_span(&worker->scratch));
	return true;
}

static void receive_last_test(void *receiver, struct span message)
{
	struct cutter *const cutter = receiver;
	struct survey_reply reply;

	memcpy(&reply, message.data, sizeof(reply));
	cutter->parts.items[reply.part].finding = (enum last_test)reply.finding;
	cutter->parts.items[reply.part].last_test =
		arena_copy(&cutter->arena, span_after(message, sizeof(reply)));
}

static bool find_last_tests(struct cutter *cutter, struct pool *pool, struct error *error)
{
	const struct pass pass = {
		.job = { .run = find_last_test, .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "parts",
		.tasks_are_files = true,
		.receive = receive_last_test,
		.receiver = cutter,
	};
	struct task_list tasks = { 0 };

	for (uint32_t i = 0; i < cutter->parts.count; i++) {
		struct tracefile_unit unit = cutter->parts.items[i].unit;

		if (unit.part.end == UINT64_MAX)
			continue;
		unit.input = i;
		tracefile_unit_encode(&unit, &tasks.descriptions);
		tasks_end(&tasks, 0);
	}

	const bool ok = pool_run(pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}

/* A plain file that is large beside the others becomes several units. A test name holds until
 * the next, so the workers first look for the last one in each. */
static bool cut_units(void *state, struct task_list *tasks, struct error *error)
{
	struct tracefile_reading *const reading = state;
	struct inputs *const inputs = reading->inputs;
	const struct operands *const operands = &inputs->operands;
	const uint64_t size =
		smaller_of(larger_of(total_size(operands) / pool_options(inputs->pool)->workers /
					     PARTS_PER_WORKER,
				     SMALLEST_PART),
			   LARGEST_PART);
	struct cutter cutter = { 0 };
	struct span test = { 0 };
	bool knows_test = true;

	reading->facts = memory_new(operands->tracefiles.count, sizeof(*reading->facts));
	reading->shown = memory_map_shared(operands->tracefiles.count + 1);
	reading->postpones = total_size(operands) < inputs->plan->cache_size;
	inputs->found_any |= operands->has_tracefiles;
	for (uint32_t i = 0; i < operands->tracefiles.count; i++)
		cut(&cutter, &operands->tracefiles.items[i], i, size);

	const bool ok =
		!inputs->plan->reading.keeps_tests || find_last_tests(&cutter, inputs->pool, error);

	for (size_t i = 0; i < cutter.parts.count; i++) {
		struct part *const part = &cutter.parts.items[i];

		if (part->unit.part.start == 0) {
			test = SPAN("");
			knows_test = true;
		}
		/* The failure is an error. If the run goes on, no section may go to a wrong test.
		 */
		if (!knows_test)
			continue;
		knows_test = part->finding != LAST_TEST_UNKNOWN;
		part->unit.test = test;
		if (part->finding == LAST_TEST_FOUND)
			test = part->last_test;
		tracefile_unit_encode(&part->unit, &tasks->descriptions);
		tasks_end(tasks, part->size);
	}
	vector_free(&cutter.parts);
	arena_free(&cutter.arena);
	return ok;
}

static struct span rename_source(void *state, struct span name, problem_list *problems)
{
	struct tracefile_reading *const reading = state;
	const struct span path = locator_rename(reading->inputs->plan->locator, name, problems);

	path_sample_add(&reading->paths, path);
	return path;
}

static void set_options(struct tracefile_reading *reading)
{
	const struct plan *const plan = reading->inputs->plan;

	reading->reader.options = (struct tracefile_options){
		.kinds = plan->reading.of_tracefiles,
		.forget_tests = !plan->reading.keeps_tests,
		.warns_of_names = plan->needs & NEEDS_TESTS,
		.keeps_inputs_apart = plan->needs & NEEDS_INPUTS_APART,
		.restarts_begin_blocks = plan->reading.restarts_begin_blocks,
		.verify_first = plan->keeps_going ||
				plan->severities.of[PROBLEM_TRACEFILE_FORMAT] != SEVERITY_ERROR,
		.dated_side = plan->comparands.starts_at_data ? SIDE_MAIN : SIDE_OTHER,
		.postpones = reading->postpones,
		.skips_dropped = inputs_are_narrowed(reading->inputs),
		.rename = rename_source,
		.rename_context = reading,
	};
}

static void read_part(const struct stage *stage, struct span encoded, struct fold *fold,
		      struct buffer *reply)
{
	struct tracefile_reading *const reading = stage->context;
	const struct tracefile_unit unit = tracefile_unit_decode(encoded);
	struct tracefile_facts facts = { 0 };

	set_options(reading);
	tracefile_fold(&reading->reader, &unit, fold, &facts, stage->problems);

	struct reply head = { facts.style,
			      facts.fragment_style,
			      unit.input,
			      (uint32_t)facts.shards.count,
			      facts.digests.size,
			      facts.tests.size,
			      .has_postponed = facts.has_postponed };

	memcpy(head.commit, facts.commit, sizeof(head.commit));
	memcpy(head.suite, facts.suite, sizeof(head.suite));
	buffer_add_object(reply, head);
	for (size_t i = 0; i < facts.shards.count; i++)
		buffer_add_object(reply, facts.shards.items[i]);
	buffer_add(reply, buffer_span(&facts.digests));
	buffer_add(reply, buffer_span(&facts.tests));
	buffer_free(&facts.digests);
	buffer_free(&facts.tests);
	path_sample_encode(&reading->paths, reply);
	path_sample_free(&reading->paths);
	vector_free(&facts.shards);
}

static void add_to_roster(struct roster *roster, const char *commit, struct span tests)
{
	if (*commit && (!*roster->commit || strcmp(commit, roster->commit) < 0))
		snprintf(roster->commit, sizeof(roster->commit), "%s", commit);
	while (tests.size > 0) {
		struct span record = span_cut(&tests, '\0');
		struct listed_test *const test =
			test_list_add(&roster->tests, span_cut(&record, ':'));

		if (test)
			test->is_partial |= record.size > 0;
	}
}

static void receive_reply(void *state, struct span message)
{
	struct cursor cursor = cursor_over(message);
	struct reply reply;

	cursor_copy_object(&cursor, reply);

	struct tracefile_reading *const reading = state;
	struct input_facts *const facts = &reading->facts[reply.input];

	reading->inputs->has_postponed |= reply.has_postponed;
	style_enrich(&facts->style, &reply.style);
	style_enrich(&facts->fragment_style, &reply.fragment_style);
	for (uint32_t i = 0; i < reply.shard_count; i++)
		cursor_copy(&cursor, vector_push(&facts->shards), sizeof(struct shard));
	baseline_texts_add(&reading->inputs->baseline, reply.commit,
			   cursor_take(&cursor, reply.digests_size));
	add_to_roster(&reading->inputs->roster, reply.suite,
		      cursor_take(&cursor, reply.tests_size));
	while (cursor.left > 0)
		path_sample_add(&facts->paths, span_of(cursor_string(&cursor)));
}

static const struct input_place *place_of(void *state, uint32_t input)
{
	return &((const struct tracefile_reading *)state)
			->inputs->operands.tracefiles.items[input]
			.place;
}

static void note_style(void *state, uint32_t input, const struct tracefile_style *style)
{
	_Atomic uint8_t *const shown = &((struct tracefile_reading *)state)->shown[input];
	const uint8_t bits =
		(uint8_t)(1U << style->dialect | (style->functions ? SHOWS_FUNCTIONS : 0));

	if (bits & ~atomic_load(shown))
		atomic_fetch_or(shown, bits);
}

static struct source complete_source(const struct stage *stage, struct coverage *coverage)
{
	struct tracefile_reading *const reading = stage->context;
	struct postponed_reader *const postponed = &reading->postponed;

	set_options(reading);
	postponed->reader = &reading->reader;
	postponed->place_of = place_of;
	postponed->note_style = note_style;
	postponed->context = reading;
	trace_begin(STEP_PARSE);

	const struct source source = postponed_read(postponed, coverage, stage->problems);

	trace_end();
	return source;
}

void tracefile_add_styles(void *state)
{
	const struct tracefile_reading *const reading = state;
	struct inputs *const inputs = reading->inputs;

	for (size_t i = 0; i < inputs->operands.tracefiles.count; i++) {
		const struct input_facts *const facts = &reading->facts[i];
		const uint8_t shown = atomic_load(&reading->shown[i]);
		struct tracefile_style style = facts->style;

		style.functions |= (shown & SHOWS_FUNCTIONS) != 0;
		for (enum dialect dialect = 0; dialect <= DIALECT_FULL; dialect++)
			if (shown & 1U << dialect)
				style.dialect = richer_dialect(style.dialect, dialect);

		/* A fragment is always in the full dialect, so it counts with the style of the
		 * whole capture. */
		if (facts->shards.count > 0)
			style = facts->fragment_style;

		/* The form of a baseline, or of carried tests, is nothing that the user chose. */
		if (inputs->operands.tracefiles.items[i].side != SIDE_MAIN &&
		    inputs->plan->finisher.operation == SET_UNION)
			style.dialect = DIALECT_PORTABLE;
		style_enrich(&inputs->style, &style);
	}
}

static void release(void *state)
{
	struct tracefile_reading *const reading = state;

	locator_forget(reading->inputs->plan->locator);
	tracefile_reader_free(&reading->reader);
	postponed_reader_free(&reading->postponed);
}

static uint64_t estimate_memory(struct span encoded)
{
	const struct tracefile_unit unit = tracefile_unit_decode(encoded);

	return tracefile_need(&unit);
}

static void conclude(void *state)
{
	const struct tracefile_reading *const reading = state;
	struct inputs *const inputs = reading->inputs;
	struct tree_check trees = { 0 };

	for (size_t i = 0; i < reading->inputs->operands.tracefiles.count; i++) {
		const struct found_tracefile *const input =
			&reading->inputs->operands.tracefiles.items[i];
		const struct input_facts *const facts = &reading->facts[i];

		for (size_t k = 0; k < facts->shards.count; k++)
			*vector_push(&inputs->shards[input->side]) = facts->shards.items[k];
		*vector_push(&inputs->names) = input->place.path;
		if (input->side == SIDE_MAIN)
			tree_check_add(&trees, &facts->paths, inputs->problems);
	}
	tree_check_free(&trees);
	tracefile_add_styles(state);
}

static const char *explain_empty(void *state)
{
	const struct tracefile_reading *const reading = state;

	if (reading->inputs->plan->finisher.operation != SET_UNION)
		return "the set operation leaves nothing";
	return reading->inputs->operands.has_tracefiles ? "the tracefiles have no records" : NULL;
}

static void free_state(void *state)
{
	struct tracefile_reading *const reading = state;

	for (size_t i = 0; reading->facts && i < reading->inputs->operands.tracefiles.count; i++) {
		vector_free(&reading->facts[i].shards);
		path_sample_free(&reading->facts[i].paths);
	}
	memory_free(reading->facts);
	if (reading->shown)
		memory_unmap(reading->shown, reading->inputs->operands.tracefiles.count + 1);
}

const struct input_format tracefile_input = {
	.state_size = sizeof(struct tracefile_reading),
	.cut = cut_units,
	.fold = { .noun = "parts",
		  .table_budget = TABLE_BUDGET,
		  .read = read_part,
		  .receive = receive_reply,
		  .complete = complete_source,
		  .release = release,
		  .estimate_memory = estimate_memory },
	.conclude = conclude,
	.explain_empty = explain_empty,
	.free = free_state,
};
