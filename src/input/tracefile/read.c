/* The input format of lcov tracefiles. A unit is a tracefile, or a part of a large one. */
#include <inttypes.h>

#include "base/cursor.h"
#include "input/tracefile/split.h"
#include "model/test_name.h"
#include "path/two_trees.h"
#include "tracefile/reader.h"

/* Inputs mostly list the same sources, so a table that holds them all is never spilled again. */
#define TABLE_BUDGET (64 * MIB)

/* A worker's reply for a unit is this, the shards, and a sample of the paths. */
struct reply {
	struct tracefile_style style;
	struct tracefile_style fragment_style;
	uint32_t input;
	uint32_t shard_count;
};

/* What the replies said of one input. */
struct input_facts {
	struct tracefile_style style;
	struct tracefile_style fragment_style;
	shard_list shards;
	struct path_sample paths;
};

struct tracefile_reading {
	const struct input_context *context;

	/* The coordinator's */
	struct tracefile_list inputs;
	struct input_facts *facts; /* parallel to the inputs */
	bool claimed_any;

	/* Each worker's own */
	struct tracefile_reader reader;
	struct path_sample paths; /* of the current unit */
};

static void *open_tracefiles(const struct input_context *context)
{
	struct tracefile_reading *const reading = memory_new(1, sizeof(*reading));

	reading->context = context;
	return reading;
}

static bool find(void *self, string_list *operands, struct error *error)
{
	struct tracefile_reading *const reading = self;
	const struct input_context *const context = reading->context;
	const struct settings *const settings = context->settings;
	struct tracefile_list *const inputs = &reading->inputs;
	const string_list *const others[] = { &settings->intersect, &settings->subtract,
					      &settings->baseline };
	string_list builds = { 0 };
	bool ok = tracefiles_find(inputs, operands, SIDE_MAIN,
				  context->takes & TAKES_BUILDS ? &builds : NULL, context, error);

	reading->claimed_any = inputs->list.count > 0 || builds.count == 0;
	for (size_t i = 0; ok && i < COUNT_OF(others); i++)
		ok = tracefiles_find(inputs, others[i], SIDE_OTHER, NULL, context, error);
	vector_free(operands);
	*operands = builds;
	return ok;
}

static bool plan_units(void *self, struct input_plan *plan, struct error *error)
{
	struct tracefile_reading *const reading = self;

	reading->facts = memory_new(reading->inputs.list.count, sizeof(*reading->facts));
	plan->found_any = reading->claimed_any;
	return tracefiles_split(&reading->inputs, reading->context, &plan->units, error);
}

static struct span rename_source(void *self, struct span name, problem_list *problems)
{
	struct tracefile_reading *const reading = self;
	const struct span path = locator_rename(reading->context->locator, name, problems);

	path_sample_add(&reading->paths, path);
	return path;
}

static void read_part(const struct stage *stage, struct span encoded, struct fold *fold,
		      struct buffer *reply)
{
	struct tracefile_reading *const reading = stage->context;
	const struct input_context *const context = reading->context;
	const struct settings *const settings = context->settings;
	const struct tracefile_unit unit = tracefile_unit_decode(encoded);
	const bool is_one_test = tests_are_inputs(&settings->tests);
	struct tracefile_facts facts = { 0 };

	reading->reader.options = (struct tracefile_options){
		.kinds = { !settings->no_functions, !settings->no_branches,
			   !settings->no_conditions },
		.forget_tests = !context->keeps_tests || is_one_test,
		.warns_of_names = !context->escapes_tests,
		.keeps_inputs_apart = is_one_test,
		.restarts_begin_blocks = settings->conventions.restarts_begin_blocks,
		.verify_first = context->survives_damage,
		.rename = rename_source,
		.rename_context = reading,
	};
	tracefile_fold(&reading->reader, &unit, fold, &facts, stage->problems);

	const struct reply head = { facts.style, facts.fragment_style, unit.input,
				    (uint32_t)facts.shards.count };

	buffer_add_object(reply, head);
	for (size_t i = 0; i < facts.shards.count; i++)
		buffer_add_object(reply, facts.shards.items[i]);
	path_sample_encode(&reading->paths, reply);
	path_sample_free(&reading->paths);
	vector_free(&facts.shards);
}

static void receive_reply(void *self, struct span message)
{
	struct cursor cursor = cursor_over(message);
	struct reply reply;

	cursor_copy_object(&cursor, reply);

	struct input_facts *const facts = &((struct tracefile_reading *)self)->facts[reply.input];

	style_enrich(&facts->style, &reply.style);
	style_enrich(&facts->fragment_style, &reply.fragment_style);
	for (uint32_t i = 0; i < reply.shard_count; i++)
		cursor_copy(&cursor, vector_push(&facts->shards), sizeof(struct shard));
	while (cursor.left > 0)
		path_sample_add(&facts->paths, span_of(cursor_string(&cursor)));
}

static void release(void *self)
{
	struct tracefile_reading *const reading = self;

	locator_forget(reading->context->locator);
	tracefile_reader_free(&reading->reader);
}

static uint64_t estimate_memory(struct span encoded)
{
	const struct tracefile_unit unit = tracefile_unit_decode(encoded);

	return tracefile_need(&unit);
}

/* A fragment is always in the full dialect, so it counts with the style of the whole capture. */
static void conclude(void *self, struct input_findings *findings)
{
	const struct tracefile_reading *const reading = self;
	struct tree_check trees = { 0 };

	findings->has_tracefiles = reading->claimed_any;
	for (size_t i = 0; i < reading->inputs.list.count; i++) {
		const struct found_tracefile *const input = &reading->inputs.list.items[i];
		const struct input_facts *const facts = &reading->facts[i];

		style_enrich(&findings->style,
			     facts->shards.count > 0 ? &facts->fragment_style : &facts->style);
		for (size_t k = 0; k < facts->shards.count; k++)
			*vector_push(&findings->shards[input->side]) = facts->shards.items[k];
		*vector_push(&findings->names) = input->place.path;
		if (input->side == SIDE_MAIN)
			tree_check_add(&trees, &facts->paths, reading->context->problems);
	}
	tree_check_free(&trees);
}

static const char *explain_empty(void *self)
{
	const struct tracefile_reading *const reading = self;
	const struct settings *const settings = reading->context->settings;

	if (settings->intersect.count > 0 || settings->subtract.count > 0)
		return "the set operation leaves nothing";
	return reading->claimed_any ? "the tracefiles have no records" : NULL;
}

static void close_tracefiles(void *self)
{
	struct tracefile_reading *const reading = self;

	for (size_t i = 0; reading->facts && i < reading->inputs.list.count; i++) {
		vector_free(&reading->facts[i].shards);
		path_sample_free(&reading->facts[i].paths);
	}
	memory_free(reading->facts);
	tracefiles_free(&reading->inputs);
	memory_free(reading);
}

const struct input_format tracefile_input = {
	.name = "tracefile",
	.open = open_tracefiles,
	.find = find,
	.plan = plan_units,
	.fold = { .noun = "parts",
		  .table_budget = TABLE_BUDGET,
		  .read = read_part,
		  .receive = receive_reply,
		  .release = release,
		  .estimate_memory = estimate_memory },
	.conclude = conclude,
	.explain_empty = explain_empty,
	.close = close_tracefiles,
};
