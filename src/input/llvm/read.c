/* The input format of LLVM's source-based coverage. lib/llvm/unit.h says what a unit is. */
#include <fcntl.h>

#include "engine/pool/worker.h"
#include "input/llvm/plan.h"
#include "path/main_source.h"
#include "llvm/magic.h"
#include "llvm/unit.h"

/* The modules of a build mostly link the same objects, so a large table saves spilling them often.
 */
#define TABLE_BUDGET (64 * MIB)

struct llvm_reading {
	const struct input_context *context;

	/* The coordinator's */
	struct llvm_files files;
	bool found_units; /* in any shard */

	/* Each worker's own */
	struct llvm_reader reader;
	bool is_ready;
};

static bool claims(const char *path)
{
	return llvm_file_kind(AT_FDCWD, path) != LLVM_OTHER;
}

static void *open_llvm(const struct input_context *context)
{
	struct llvm_reading *const reading = memory_new(1, sizeof(*reading));

	reading->context = context;
	return reading;
}

static bool found_any(const struct llvm_reading *reading)
{
	return reading->files.survey.modules.count > 0 || reading->files.has_profiles;
}

static bool find(void *self, string_list *operands, struct error *error)
{
	struct llvm_reading *const reading = self;

	if (operands->count == 0 || reading->context->settings->data == DATA_GCOV)
		return true;
	if (!llvm_files_find(&reading->files, reading->context, operands, error))
		return false;
	if (found_any(reading))
		operands->count = 0;
	return true;
}

static void locate(void *locator, const char *module, const struct file_table *table,
		   struct span *paths, problem_list *problems)
{
	locator_find(locator,
		     &(struct object_sources){ module, table->directory, table->names,
					       table->spellings, .count = table->count },
		     paths, problems);
}

static void send_main_source(struct worker *worker, struct locator *locator, const char *module,
			     struct file_table table)
{
	const size_t main = main_source_of(SPAN(""), table.names, table.count);
	const size_t chosen = main < table.count ? main : 0; /* as in a language other than C */
	problem_list ignored = { 0 };
	struct span path = { 0 };

	if (table.count == 0)
		return;
	table.names += chosen;
	table.spellings += chosen;
	table.count = 1;
	locate(locator, module, &table, &path, &ignored);
	if (path.size > 0 && file_exists(path.data))
		worker_send(worker, path, SPAN(""));
	problems_free(&ignored);
}

/* A task is a path and a struct module. What is wrong with the file is left to the fold. */
static bool find_main_sources(struct worker *worker, void *context, struct span task,
			      struct error *error)
{
	struct llvm_reading *const reading = context;
	struct llvm_reader *const reader = &reading->reader;
	struct cursor cursor = cursor_over(task);
	const char *const path = cursor_string(&cursor);
	struct error ignored;
	struct module module;
	struct binary file;
	struct file_table table;

	(void)error;
	cursor_copy_object(&cursor, module);
	if (!binary_open(&file, path, (struct file_state){ 0 }, &ignored))
		return true;
	for (struct part_reader section =
		     module_read(&module, SECTION_FILES, &file, &reader->window);
	     section.left > 0 &&
	     file_table_read(&table, &section, &reader->arena, &worker->scratch, &ignored);
	     arena_reset(&reader->arena))
		send_main_source(worker, reading->context->locator, path, table);
	binary_close(&file, true, &ignored);
	return true;
}

static void release(void *self)
{
	struct llvm_reading *const reading = self;

	locator_forget(reading->context->locator);
	llvm_reader_free(&reading->reader);
}

static bool list_sources(void *self, source_visitor *visit, void *visitor, struct error *error)
{
	struct llvm_reading *const reading = self;
	const struct llvm_survey *const survey = &reading->files.survey;
	const struct pass pass = {
		.job = { .run = find_main_sources,
			 .release = release,
			 .context = reading,
			 .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "modules",
		.tasks_are_files = true,
		.receive = visit,
		.receiver = visitor,
	};
	struct task_list tasks = { 0 };

	for (size_t i = 0; i < survey->modules.count; i++) {
		buffer_add_string(&tasks.descriptions, survey->modules.items[i].file->path);
		buffer_add_object(&tasks.descriptions, survey->modules.items[i].module);
		tasks_end(&tasks, 0);
	}

	const bool ok =
		tasks.tasks.count == 0 || pool_run(reading->context->pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}

static bool plan_units(void *self, struct input_plan *plan, struct error *error)
{
	struct llvm_reading *const reading = self;
	const string_list *const links = &reading->files.operands.links;

	(void)error;
	llvm_files_pair(&reading->files, reading->context);
	llvm_plan(&reading->files, reading->context, plan);
	reading->found_units = plan->found_any;
	for (size_t i = 0; i < links->count; i++)
		buffer_add_string(&plan->shared, links->items[i]);
	return true;
}

/* `links` has the directory links that the scan followed, whose targets are internal too. */
static void prepare_worker(struct llvm_reading *reading, struct span links)
{
	const struct input_context *const context = reading->context;
	struct llvm_reader *const reader = &reading->reader;

	for (struct cursor rest = cursor_over(links); rest.left > 0;)
		locator_add_internal(context->locator, cursor_string(&rest));
	reader->options = (struct region_target){ .test = context->test,
						  .functions = context->kinds.functions,
						  .branches = context->kinds.branches,
						  .conditions = context->kinds.conditions };
	reader->by_test = files_by_test(context);
	reader->contents.locate = locate;
	reader->contents.locate_context = context->locator;
	reading->is_ready = true;
}

static void read_unit(const struct stage *stage, struct span unit, struct fold *fold,
		      struct buffer *reply)
{
	struct llvm_reading *const reading = stage->context;

	(void)reply;
	if (!reading->is_ready)
		prepare_worker(reading, stage->shared);
	llvm_unit_fold(&reading->reader, unit, fold, stage->problems);
}

static void conclude(void *self, struct input_findings *findings)
{
	const struct llvm_reading *const reading = self;

	findings->style.regions |= reading->found_units;
	findings->style.sparse |= reading->found_units && files_by_test(reading->context);
}

static const char *explain_empty(void *self)
{
	const struct llvm_reading *const reading = self;
	const struct settings *const settings = reading->context->settings;

	if (reading->found_units)
		return explain_empty_build(settings);
	if (reading->files.has_profiles)
		return "there are LLVM profiles, but no program with a coverage mapping; "
		       "name its directory with --build-directory";
	if (found_any(reading))
		return "there are programs with LLVM's coverage mapping, but no profiles; "
		       "also name the directory that they ran in, or the one in LLVM_PROFILE_FILE";
	return settings->data == DATA_LLVM ? "no program with LLVM's coverage mapping was found"
					   : NULL;
}

static void audit(void *self, struct buffer *lines)
{
	const struct llvm_reading *const reading = self;

	llvm_files_audit(&reading->files, reading->context->settings, lines);
}

static void close_llvm(void *self)
{
	struct llvm_reading *const reading = self;

	llvm_files_free(&reading->files);
	memory_free(reading);
}

const struct input_format llvm_input = {
	.name = "llvm",
	.reads_builds = true,
	.claims = claims,
	.open = open_llvm,
	.find = find,
	.list_sources = list_sources,
	.plan = plan_units,
	.fold = { .noun = "modules",
		  .table_budget = TABLE_BUDGET,
		  .read = read_unit,
		  .release = release },
	.conclude = conclude,
	.explain_empty = explain_empty,
	.audit = audit,
	.close = close_llvm,
};
