/* The input format of lcov tracefiles. A unit is a tracefile, or a part of a large one. */
#include "base/cursor.h"
#include "input/tracefile/split.h"
#include "tracefile/reader.h"

/* Inputs mostly list the same sources, so a table that holds them all is never spilled again. */
#define TABLE_BUDGET (64 * MIB)

/* A worker's reply for a unit is this and then the shards. */
struct reply {
	struct tracefile_style style;
	struct tracefile_style fragment_style;
	uint32_t input;
};

/* What the replies said of one input. */
struct input_facts {
	struct tracefile_style style;
	struct tracefile_style fragment_style;
	shard_list shards;
};

struct tracefile_reading {
	const struct input_context *context;

	/* The coordinator's */
	struct tracefile_list inputs;
	struct input_facts *facts; /* parallel to the inputs */
	bool claimed_any;

	/* Each worker's own */
	struct tracefile_reader reader;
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
	const bool ok = tracefiles_find(inputs, operands, SIDE_MAIN, context, error) &&
			tracefiles_find(inputs, &settings->intersect, SIDE_OTHER, context, error) &&
			tracefiles_find(inputs, &settings->subtract, SIDE_OTHER, context, error) &&
			tracefiles_find(inputs, &settings->baseline, SIDE_OTHER, context, error);

	reading->claimed_any = true;
	operands->count = 0;
	return ok;
}

static bool plan_units(void *self, struct input_plan *plan, struct error *error)
{
	struct tracefile_reading *const reading = self;

	reading->facts = memory_new(reading->inputs.list.count, sizeof(*reading->facts));
	plan->found_any = reading->claimed_any;
	return tracefiles_split(&reading->inputs, reading->context, &plan->units, error);
}

static struct span rename_source(void *locator, struct span name, problem_list *problems)
{
	return locator_rename(locator, name, problems);
}

static void read_part(const struct stage *stage, struct span encoded, struct fold *fold,
		      struct buffer *reply)
{
	struct tracefile_reading *const reading = stage->context;
	const struct input_context *const context = reading->context;
	const struct settings *const settings = context->settings;
	const struct tracefile_unit unit = tracefile_unit_decode(encoded);
	struct tracefile_facts facts = { 0 };

	reading->reader.options = (struct tracefile_options){
		.kinds = { !settings->no_functions, !settings->no_branches,
			   !settings->no_conditions },
		.forget_tests = !context->keeps_tests,
		.restarts_begin_blocks = settings->conventions.restarts_begin_blocks,
		.verify_first = context->survives_damage,
		.rename = rename_source,
		.rename_context = context->locator,
	};
	tracefile_fold(&reading->reader, &unit, fold, &facts, stage->problems);

	const struct reply head = { facts.style, facts.fragment_style, unit.input };

	buffer_add_object(reply, head);
	for (size_t i = 0; i < facts.shards.count; i++)
		buffer_add_object(reply, facts.shards.items[i]);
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
	while (cursor.left > 0)
		cursor_copy(&cursor, vector_push(&facts->shards), sizeof(struct shard));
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

	for (size_t i = 0; i < reading->inputs.list.count; i++) {
		const struct found_tracefile *const input = &reading->inputs.list.items[i];
		const struct input_facts *const facts = &reading->facts[i];

		style_enrich(&findings->style,
			     facts->shards.count > 0 ? &facts->fragment_style : &facts->style);
		for (size_t k = 0; k < facts->shards.count; k++)
			*vector_push(&findings->shards[input->side]) = facts->shards.items[k];
		*vector_push(&findings->names) = input->place.path;
	}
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

	for (size_t i = 0; reading->facts && i < reading->inputs.list.count; i++)
		vector_free(&reading->facts[i].shards);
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
