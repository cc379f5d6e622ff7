#include "input/tracefile/read.h"

#include "base/cursor.h"
#include "driver/thresholds.h"
#include "input/tracefile/split.h"

/* Inputs mostly list the same sources, so a table that holds them all is never spilled again. */
#define TABLE_BUDGET (64 * MIB)

/* A worker's reply for a unit is this and then the shards. */
struct reply {
	struct tracefile_style style;
	struct tracefile_style fragment_style;
	uint32_t input;
};

struct input_facts {
	struct tracefile_style style;
	bool is_fragment;
};

/* All the replies together. */
struct findings {
	const struct tracefile_inputs *inputs;
	struct input_facts *by_input;
	struct tracefile_style fragment_style;
	shard_list shards[SIDE_OTHER + 1];
};

/* What the reduce is told. The names of the inputs follow, each with a NUL. */
struct orders {
	struct tracefile_style style;
	bool fragment;
};

static struct span rename_source(void *context, struct span name, problem_list *problems)
{
	return locator_rename(context, name, problems);
}

static void read_part(const struct stage *stage, struct span encoded, struct fold *fold,
		      struct buffer *reply)
{
	struct reading *const reading = stage->context;
	const struct tracefile_unit unit = tracefile_unit_decode(encoded);
	struct tracefile_facts facts = { 0 };

	tracefile_fold(&reading->reader, &unit, fold, &facts, stage->problems);

	const struct reply head = { facts.style, facts.fragment_style, unit.input };

	buffer_add_object(reply, head);
	for (size_t i = 0; i < facts.shards.count; i++)
		buffer_add_object(reply, facts.shards.items[i]);
	vector_free(&facts.shards);
}

static void receive_reply(void *receiver, struct span message)
{
	struct findings *const findings = receiver;
	struct cursor cursor = cursor_over(message);
	struct reply reply;

	cursor_copy_object(&cursor, reply);
	style_enrich(&findings->by_input[reply.input].style, &reply.style);
	style_enrich(&findings->fragment_style, &reply.fragment_style);
	findings->by_input[reply.input].is_fragment |= cursor.left > 0;

	shard_list *const shards =
		&findings->shards[findings->inputs->list.items[reply.input].side];

	while (cursor.left > 0)
		cursor_copy(&cursor, vector_push(shards), sizeof(struct shard));
}

static struct orders orders_in(struct cursor *shared)
{
	struct orders orders;

	cursor_copy_object(shared, orders);
	return orders;
}

static void finish(const struct stage *stage, struct source_group *group, struct buffer *note)
{
	struct reading *const reading = stage->context;
	struct finisher *const finisher = &reading->finisher;
	struct cursor shared = cursor_over(stage->shared);
	const struct orders orders = orders_in(&shared);

	finisher->fragment = orders.fragment;
	finisher->unite_instances = orders.style.source_level;
	finisher->drop_conditions = orders.style.dialect != DIALECT_FULL;
	/* A later round of the pass may see `shared` at another address. */
	if (finisher->input_names.count == 0 || finisher->input_names.items[0] != shared.at)
		for (finisher->input_names.count = 0; shared.left > 0;)
			*vector_push(&finisher->input_names) = cursor_string(&shared);
	if (reading->finish)
		reading->finish(reading->context, finisher, group, note, stage->problems);
	else
		finish_group(finisher, group, stage->problems);
}

static void format(const struct stage *stage, const struct source *source, struct buffer *out)
{
	struct cursor shared = cursor_over(stage->shared);
	const struct orders orders = orders_in(&shared);

	tracefile_write(source, &orders.style, out);
}

static void release_stages(void *context)
{
	struct reading *const reading = context;

	locator_forget(reading->locator);
	tracefile_reader_free(&reading->reader);
	finisher_free(&reading->finisher);
}

static uint64_t estimate_memory(struct span encoded)
{
	const struct tracefile_unit unit = tracefile_unit_decode(encoded);

	return tracefile_need(&unit);
}

static enum set_operation operation_of(const struct settings *settings)
{
	if (settings->intersect.count > 0)
		return SET_INTERSECT;
	return settings->subtract.count > 0 ? SET_SUBTRACT : SET_UNION;
}

static bool prepare(struct reading *reading)
{
	struct driver *const driver = &reading->driver;
	const struct settings *const settings = driver->settings;
	const enum severity *const severity = driver->severities.of;

	if (settings->operands.count == 0)
		return fail_as(&driver->error, ERROR_USAGE,
			       "name a tracefile, or - for standard input");
	if (settings->intersect.count > 0 && settings->subtract.count > 0)
		return fail_as(
			&driver->error, ERROR_USAGE,
			"--intersect and --subtract cannot be combined; run one after the other");

	reading->locator = locator_new(&settings->places, driver->rules, driver->working_directory);
	reading->reader.options = (struct tracefile_options){
		.kinds = { !settings->no_functions, !settings->no_branches,
			   !settings->no_conditions },
		.forget_tests = settings->forget_tests,
		.restarts_begin_blocks = settings->persona != NULL,
		.verify_first = settings->keep_going ||
				severity[PROBLEM_TRACEFILE_FORMAT] != SEVERITY_ERROR,
		.rename = rename_source,
		.rename_context = reading->locator,
	};
	reading->finisher = driver_finisher(driver);
	reading->finisher.operation = operation_of(settings);
	return driver_start(driver,
			    &(struct pipeline_stages){
				    reading, read_part, finish, driver->writes ? format : NULL,
				    release_stages, .estimate_memory = estimate_memory },
			    "parts", TABLE_BUDGET);
}

/* The richest of the inputs, each fragment standing for the capture that it is a part of. */
static struct tracefile_style style_of(const struct findings *findings,
				       const struct settings *settings)
{
	struct tracefile_style style = findings->fragment_style;

	for (size_t i = 0; i < findings->inputs->list.count; i++)
		if (!findings->by_input[i].is_fragment)
			style_enrich(&style, &findings->by_input[i].style);
	if (settings->dialect != UNCHOSEN)
		style.dialect = (enum dialect)settings->dialect;
	style.functions &= !settings->no_functions;
	return style;
}

/* These, on part of the data, give no part of the right result. */
static bool needs_all_shards(const struct reading *reading)
{
	const struct driver *const driver = &reading->driver;
	struct buffer option = { 0 };
	const bool needs = reading->finisher.operation != SET_UNION ||
			   driver->command == FOR_GATE || driver->settings->reports.count > 0 ||
			   thresholds_are_set(driver->settings) ||
			   filters_need_whole(&driver->filters, &option);

	buffer_free(&option);
	return needs;
}

static struct orders make_orders(struct reading *reading, struct findings *findings)
{
	struct driver *const driver = &reading->driver;
	struct orders orders = { style_of(findings, driver->settings), false };

	if (needs_all_shards(reading)) {
		for (size_t side = 0; side < COUNT_OF(findings->shards); side++)
			shards_are_complete(&findings->shards[side], PROBLEM_SHARDS_NEEDED,
					    &driver->problems);
	} else if (!shards_are_complete(&findings->shards[SIDE_MAIN], PROBLEM_SHARDS_MISSING,
					&driver->problems)) {
		fragment_write_comments(&findings->shards[SIDE_MAIN], &orders.style,
					&reading->comments);
		orders.style.dialect = DIALECT_FULL;
		orders.fragment = true;
	}
	return orders;
}

static bool fold_inputs(struct reading *reading, struct buffer *shared)
{
	struct driver *const driver = &reading->driver;
	const struct tracefile_inputs *const inputs = &reading->inputs;
	struct findings findings = { .inputs = inputs,
				     .by_input = memory_new(inputs->list.count,
							    sizeof(struct input_facts)) };
	struct task_list tasks = { 0 };
	const bool ok =
		parts_make_tasks(inputs, driver, &tasks) &&
		pipeline_fold(driver->pipeline, &tasks, SPAN(""),
			      &(struct reply_handler){ receive_reply, &findings }, &driver->error);

	if (ok) {
		const struct orders orders = make_orders(reading, &findings);

		buffer_add_object(shared, orders);
		for (size_t i = 0; i < inputs->list.count; i++)
			buffer_add_string(shared, inputs->list.items[i].place.path);
	}
	tasks_free(&tasks);
	for (size_t side = 0; side < COUNT_OF(findings.shards); side++)
		vector_free(&findings.shards[side]);
	memory_free(findings.by_input);
	return ok;
}

static bool check_result(struct reading *reading)
{
	struct driver *const driver = &reading->driver;
	const struct settings *const settings = driver->settings;
	const struct totals *const totals = &reading->totals;

	reading->rows = (struct summary_rows){
		.functions = !settings->no_functions,
		.branches =
			!settings->no_branches && (settings->branches || totals->branches.found),
		.conditions = !settings->no_conditions &&
			      (settings->conditions || totals->conditions.found),
	};
	if (reading->comments.size > 0) /* the other shards may have it all */
		return true;
	driver_report_unused(driver);
	return totals->sources > 0 ||
	       driver_no_data(driver, reading->finisher.operation == SET_UNION
					      ? "the tracefiles have no records"
					      : "the set operation leaves nothing");
}

bool reading_open(struct reading *reading, const struct settings *settings,
		  enum command_bit command)
{
	*reading = (struct reading){ 0 };
	return driver_open(&reading->driver, settings, command);
}

bool reading_run(struct reading *reading)
{
	struct driver *const driver = &reading->driver;
	const struct settings *const settings = driver->settings;
	struct tracefile_inputs *const inputs = &reading->inputs;
	struct buffer shared = { 0 };
	const bool ok = prepare(reading) &&
			operands_add(inputs, &settings->operands, SIDE_MAIN, driver) &&
			operands_add(inputs, &settings->intersect, SIDE_OTHER, driver) &&
			operands_add(inputs, &settings->subtract, SIDE_OTHER, driver) &&
			operands_add(inputs, &settings->baseline, SIDE_OTHER, driver) &&
			fold_inputs(reading, &shared) && driver_may_go_on(driver) &&
			pipeline_reduce(driver->pipeline, buffer_span(&shared), &reading->totals,
					&driver->error) &&
			check_result(reading) && driver_may_go_on(driver);

	buffer_free(&shared);
	return ok;
}

void reading_close(struct reading *reading)
{
	locator_free(reading->locator);
	driver_close(&reading->driver);
	operands_free(&reading->inputs);
	buffer_free(&reading->comments);
}
