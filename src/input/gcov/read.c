#include "input/gcov/read.h"

#include "base/cursor.h"
#include "input/gcov/main_sources.h"

/* Most sources belong to a few neighbouring objects. Beyond this, a table's fresh pages and its
 * misses in the cache cost more than spilling does. */
#define TABLE_BUDGET (16 * MIB)

struct gcov_reading {
	const struct input_context *context;

	/* The coordinator's */
	struct gcov_files files;
	const string_list *links; /* the links to directories that the scan followed */
	const struct unit *only_unit;
	bool was_offered; /* any operand */
	bool found_units; /* in any shard */

	/* Each worker's own */
	struct notes_peek peek;
	struct unit_reader reader;
	bool is_ready;
};

static void *open_gcov(const struct input_context *context)
{
	struct gcov_reading *const reading = memory_new(1, sizeof(*reading));

	reading->context = reading->peek.input = context;
	reading->links = &reading->files.operands.links;
	return reading;
}

void gcov_read_only(void *self, const struct gcov_files *files, const struct unit *unit)
{
	struct gcov_reading *const reading = self;

	reading->links = &files->operands.links;
	reading->only_unit = unit;
}

static bool claims(const char *path)
{
	return span_ends_with(span_of(path), SPAN(NOTES_SUFFIX)) ||
	       span_ends_with(span_of(path), SPAN(COUNTS_SUFFIX));
}

static bool find(void *self, string_list *operands, struct error *error)
{
	struct gcov_reading *const reading = self;
	const enum data_choice data = (enum data_choice)reading->context->settings->data;
	const struct scan *const found = &reading->files.operands;
	string_list own = { 0 };

	for (size_t i = 0; data != DATA_LLVM && i < operands->count; i++)
		if (data == DATA_GCOV || claims(operands->items[i]) ||
		    !is_file_of_build(operands->items[i]))
			*vector_push(&own) = operands->items[i];
	reading->was_offered = own.count > 0;

	const bool ok = !reading->was_offered || reading->only_unit ||
			gcov_files_scan(&reading->files, reading->context, &own, error);

	if (data == DATA_AUTO && found->files.count > 0 &&
	    (found->noted > 0 || own.count < operands->count))
		problems_add(reading->context->problems, PROBLEM_BOTH_INPUTS, "", 0,
			     "gcov's data was read, and not LLVM's beside it; "
			     "--data llvm or --data all takes that");
	if (reading->only_unit || found->files.count > 0)
		operands->count = 0;
	vector_free(&own);
	return ok;
}

static bool list_sources(void *self, source_visitor *visit, void *visitor, struct error *error)
{
	struct gcov_reading *const reading = self;

	return gcov_list_main_sources(&reading->files, &reading->peek, visit, visitor, error);
}

static void add_unit(const struct unit *unit, struct task_list *units)
{
	unit_encode(unit, &units->descriptions);
	tasks_end_needing(units, unit_bytes(unit), unit_need(unit));
}

static bool plan_units(void *self, struct input_plan *plan, struct error *error)
{
	struct gcov_reading *const reading = self;
	const struct shard shard = reading->context->settings->shard;
	struct plan *const pairs = &reading->files.plan;

	(void)error;
	if (reading->only_unit)
		add_unit(reading->only_unit, &plan->units);
	else
		gcov_files_pair(&reading->files, reading->context);
	plan->found_any = reading->found_units = reading->only_unit || pairs->units.count > 0;
	if (shard.count > 0)
		plan_keep_shard(pairs, shard.index, shard.count);
	for (size_t i = 0; i < pairs->units.count; i++)
		add_unit(&pairs->units.items[i], &plan->units);
	for (size_t i = 0; i < reading->links->count; i++)
		buffer_add_string(&plan->shared, reading->links->items[i]);
	return true;
}

static void locate(void *locator, const struct unit_sources *sources, struct span *paths,
		   problem_list *problems)
{
	locator_find(locator,
		     &(struct object_sources){ sources->notes, sources->directory, sources->names,
					       sources->spellings, sources->count,
					       sources->never_ran },
		     paths, problems);
}

/* `links` has the directory links that the scan followed, whose targets are internal too. */
static void prepare_worker(struct gcov_reading *reading, struct span links)
{
	const struct input_context *const context = reading->context;

	for (struct cursor rest = cursor_over(links); rest.left > 0;)
		locator_add_internal(context->locator, cursor_string(&rest));
	reading->reader.options = (struct unit_options){
		.functions = context->kinds.functions,
		.branches = context->kinds.branches,
		.conditions = context->kinds.conditions,
		.targets = context->finds_targets,
		.source_level = context->settings->filters.source_level,
		.unexecuted_blocks = context->settings->unexecuted_blocks,
		.by_test = files_by_test(context),
		.test = context->test,
		.locate = locate,
		.locate_context = context->locator,
	};
	reading->is_ready = true;
}

static void read_unit(const struct stage *stage, struct span unit, struct fold *fold,
		      struct buffer *reply)
{
	struct gcov_reading *const reading = stage->context;

	(void)reply;
	if (!reading->is_ready)
		prepare_worker(reading, stage->shared);
	unit_fold(&reading->reader, unit, fold, stage->problems);
}

static void release(void *self)
{
	struct gcov_reading *const reading = self;

	locator_forget(reading->context->locator);
	unit_reader_free(&reading->reader);
}

static void conclude(void *self, struct input_findings *findings)
{
	const struct gcov_reading *const reading = self;

	findings->style.sparse |= reading->found_units && files_by_test(reading->context);
}

static const char *explain_empty(void *self)
{
	const struct gcov_reading *const reading = self;
	const struct settings *const settings = reading->context->settings;

	if (!reading->was_offered)
		return NULL;
	return reading->found_units ? explain_empty_build(settings)
				    : gcov_files_explain_empty(&reading->files, settings);
}

static void audit(void *self, struct buffer *lines)
{
	const struct gcov_reading *const reading = self;

	gcov_files_audit(&reading->files, reading->context, lines);
}

static void close_gcov(void *self)
{
	struct gcov_reading *const reading = self;

	gcov_files_free(&reading->files);
	memory_free(reading);
}

const struct input_format gcov_input = {
	.name = "gcov",
	.reads_builds = true,
	.claims = claims,
	.open = open_gcov,
	.find = find,
	.list_sources = list_sources,
	.plan = plan_units,
	.fold = { .noun = "objects",
		  .table_budget = TABLE_BUDGET,
		  .read = read_unit,
		  .release = release,
		  .prefetch = unit_prefetch },
	.conclude = conclude,
	.explain_empty = explain_empty,
	.audit = audit,
	.close = close_gcov,
};
