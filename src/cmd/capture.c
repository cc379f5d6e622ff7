/* covfold capture: from .gcda and .gcno files to a tracefile. */

#include <fcntl.h>

#include "base/path.h"
#include "driver/thresholds.h"
#include "input/gcov/find.h"
#include "tracefile/writer.h"

/* Most sources belong to a few neighbouring objects. Beyond this, a table's fresh pages and its
 * misses in the cache cost more than spilling does. */
#define TABLE_BUDGET (16 * MIB)

/* What the workers need. Each gets its own copy when the pool starts. */
struct stages {
	struct locator *locator;
	bool knows_links;
	struct unit_reader reader;
	struct finisher finisher;
	struct tracefile_style style;
};

struct capture {
	struct driver driver;
	struct arena arena;
	struct summary_rows kinds;
	bool found_units; /* in any shard */
	struct stages stages;
	struct inputs inputs;
	struct totals totals;
};

static void locate(void *context, const struct unit_sources *sources, struct span *paths,
		   problem_list *problems)
{
	locator_find(context, sources->notes, sources->directory, sources->names, sources->count,
		     paths, problems);
}

/* `shared` holds the directory links that the scan followed, whose targets are internal too. */
static void read_unit(const struct stage *stage, struct span unit, struct fold *fold,
		      struct buffer *reply)
{
	struct stages *const stages = stage->context;

	(void)reply;
	for (struct cursor rest = cursor_over(stage->shared);
	     !stages->knows_links && rest.left > 0;)
		locator_add_internal(stages->locator, cursor_string(&rest));
	stages->knows_links = true;
	unit_fold(&stages->reader, unit, fold, stage->problems);
}

static void finish(const struct stage *stage, struct source_group *group, struct buffer *note)
{
	(void)note;
	finish_group(&((struct stages *)stage->context)->finisher, group, stage->problems);
}

static void prefetch_source(void *context, struct span path, struct arena *arena)
{
	finisher_prefetch(&((const struct stages *)context)->finisher, path, arena);
}

static void format(const struct stage *stage, const struct source *source, struct buffer *out)
{
	tracefile_write(source, &((const struct stages *)stage->context)->style, out);
}

static void release_stages(void *context)
{
	struct stages *const stages = context;

	locator_forget(stages->locator);
	unit_reader_free(&stages->reader);
	finisher_free(&stages->finisher);
}

static bool check_shard(const struct driver *driver, struct error *error)
{
	struct buffer option = { 0 };

	if (thresholds_are_set(driver->settings))
		buffer_printf(&option, "a --fail-under threshold");
	else if (driver->settings->reports.count > 0)
		buffer_printf(&option, "--report");

	const bool ok = option.size == 0 && !filters_need_whole(&driver->filters, &option);

	if (!ok)
		error_set(error, ERROR_USAGE,
			  "%s depends on the data of all shards, and cannot go with --shard; "
			  "give it to the merge",
			  buffer_string(&option));
	buffer_free(&option);
	return ok;
}

static bool check_settings(const struct capture *capture, struct error *error)
{
	const struct settings *const settings = capture->driver.settings;

	if (settings->operands.count == 0)
		return fail_as(error, ERROR_USAGE, "name a directory that holds .gcda files");
	if (capture->kinds.conditions && settings->dialect != UNCHOSEN &&
	    settings->dialect != DIALECT_FULL)
		return fail_as(
			error, ERROR_USAGE,
			"--mcdc-coverage needs --dialect full: the %s dialect has no MC/DC records",
			dialect_names[settings->dialect]);
	return settings->shard.count == 0 || check_shard(&capture->driver, error);
}

/* That of the whole capture, even if this is one shard of it. */
static struct tracefile_style style_of(const struct capture *capture)
{
	const int32_t chosen = capture->driver.settings->dialect;
	const enum dialect usual = capture->kinds.conditions ? DIALECT_FULL : DIALECT_PORTABLE;

	return (struct tracefile_style){ chosen == UNCHOSEN ? usual : (enum dialect)chosen,
					 capture->kinds.functions,
					 capture->driver.settings->filters.source_level };
}

static struct span test_name_of(struct capture *capture)
{
	const char *const given = capture->driver.settings->test_name;
	const struct span name = clean_test_name(span_of(given), &capture->arena);

	if (strcmp(name.data, given) != 0)
		problems_add(&capture->driver.problems, PROBLEM_NAME, "", 0,
			     "the test name '%s' is written as '%s'", given, name.data);
	return name;
}

static struct locator *make_locator(struct capture *capture)
{
	const struct settings *const settings = capture->driver.settings;
	struct locator *const locator = locator_new(&settings->places, capture->driver.rules,
						    capture->driver.working_directory);

	for (size_t i = 0; settings->places.no_external && i < settings->operands.count; i++) {
		const char *path = settings->operands.items[i];
		struct file_identity identity;

		if (file_identify(AT_FDCWD, path, &identity) == FILE_OTHER)
			path = arena_copy(&capture->arena, path_directory(span_of(path))).data;
		locator_add_internal(locator, path);
	}
	if (settings->paths.root)
		locator_add_internal(locator, settings->paths.root);
	return locator;
}

static bool prepare(struct capture *capture)
{
	struct driver *const driver = &capture->driver;
	const struct settings *const settings = driver->settings;
	struct stages *const stages = &capture->stages;

	if (!check_settings(capture, &driver->error))
		return false;
	stages->locator = make_locator(capture);
	stages->reader.options = (struct unit_options){
		.functions = capture->kinds.functions,
		.branches = capture->kinds.branches,
		.conditions = capture->kinds.conditions,
		.source_level = settings->filters.source_level,
		.unexecuted_blocks = settings->unexecuted_blocks,
		.test = test_name_of(capture),
		.locate = locate,
		.locate_context = stages->locator,
	};
	stages->finisher = driver_finisher(driver);
	stages->finisher.is_capture = true;
	stages->finisher.fragment = settings->shard.count > 0;
	stages->finisher.unite_instances = settings->filters.source_level;
	stages->style = style_of(capture);
	if (stages->finisher.fragment)
		stages->style.dialect = DIALECT_FULL;
	return driver_start(driver,
			    &(struct pipeline_stages){
				    stages, read_unit, finish, driver->writes ? format : NULL,
				    release_stages, NULL, unit_prefetch, prefetch_source },
			    "objects", TABLE_BUDGET);
}

static bool fold_units(struct capture *capture, const struct unit *units, size_t count,
		       const string_list *links)
{
	struct driver *const driver = &capture->driver;
	struct task_list tasks = { 0 };
	struct buffer shared = { 0 };

	for (size_t i = 0; i < count; i++) {
		unit_encode(&units[i], &tasks.descriptions);
		tasks_end_needing(&tasks, unit_bytes(&units[i]), unit_need(&units[i]));
	}
	for (size_t i = 0; i < links->count; i++)
		buffer_add_string(&shared, links->items[i]);

	const bool ok =
		pipeline_fold(driver->pipeline, &tasks, buffer_span(&shared), NULL, &driver->error);

	tasks_free(&tasks);
	buffer_free(&shared);
	return ok && driver_may_go_on(driver) &&
	       pipeline_reduce(driver->pipeline, SPAN(""), &capture->totals, &driver->error);
}

static const char *why_no_data(const struct capture *capture)
{
	const struct settings *const settings = capture->driver.settings;

	if (!capture->found_units && capture->inputs.plan.never_run.count > 0)
		return "there are .gcno files but no .gcda files, so nothing has run; "
		       "--all and --initial take such objects";
	if (!capture->found_units)
		return settings->initial ? "no .gcno files were found"
					 : "no .gcda files were found";
	if (settings->places.no_external)
		return "every source is external; with --no-external, also name the source tree, "
		       "for instance with --root";
	return "the objects hold no code, or markers exclude all of it";
}

static void report_idle_filter(struct driver *driver, enum filter_kind kind, bool has_data)
{
	if (filters_have(&driver->filters, kind) && !has_data)
		problems_add(&driver->problems, PROBLEM_UNUSED, "", 0,
			     "--filter %s is unused without --%s-coverage", filter_names[kind],
			     filter_names[kind]);
}

/* Returns false if there is nothing to write. */
static bool check_result(struct capture *capture)
{
	struct driver *const driver = &capture->driver;

	if (capture->found_units && capture->stages.finisher.fragment)
		return true; /* the other shards may have it all */
	if (capture->found_units) {
		driver_report_unused(driver);
		report_idle_filter(driver, FILTER_BRANCH,
				   capture->kinds.branches || capture->kinds.conditions);
		report_idle_filter(driver, FILTER_MCDC, capture->kinds.conditions);
	}
	if (capture->totals.sources == 0)
		return driver_no_data(driver, why_no_data(capture));
	if (capture->kinds.conditions && capture->totals.conditions.found == 0)
		problems_add(&driver->problems, PROBLEM_PARTLY_EMPTY, "", 0,
			     "--mcdc-coverage needs objects built by GCC 14 or later with "
			     "-fcondition-coverage");
	return true;
}

static bool write_tracefile(struct capture *capture)
{
	struct shard shard = capture->driver.settings->shard;
	const shard_list shards = { &shard, shard.count > 0, 1 };
	const struct tracefile_style style = style_of(capture);
	const struct results results = { .totals = &capture->totals,
					 .rows = &capture->kinds,
					 .rules = &capture->driver.settings->gate };
	struct buffer comments = { 0 };

	fragment_write_comments(&shards, &style, &comments);

	const bool ok = driver_write(&capture->driver, buffer_span(&comments), &results);

	buffer_free(&comments);
	return ok;
}

static bool run_passes(struct capture *capture)
{
	struct driver *const driver = &capture->driver;
	struct plan *const plan = &capture->inputs.plan;
	const struct shard shard = driver->settings->shard;

	if (!inputs_find(&capture->inputs, driver))
		return false;
	capture->found_units = plan->units.count > 0;
	if (shard.count > 0)
		plan_keep_shard(plan, shard.index, shard.count);
	return fold_units(capture, plan->units.items, plan->units.count,
			  &capture->inputs.operands.links) &&
	       check_result(capture) && driver_may_go_on(driver) && write_tracefile(capture);
}

static void release(struct capture *capture)
{
	locator_free(capture->stages.locator);
	driver_close(&capture->driver);
	inputs_free(&capture->inputs);
	arena_free(&capture->arena);
}

static bool begin(struct capture *capture, const struct settings *settings)
{
	*capture = (struct capture){
		.kinds.functions = !settings->no_functions,
		.kinds.branches = (settings->branches || settings->filters.source_level) &&
				  !settings->no_branches,
		.kinds.conditions = settings->conditions && !settings->no_conditions,
	};
	return driver_open(&capture->driver, settings, FOR_CAPTURE) && prepare(capture);
}

/* Writes FILE.info for one file of the inputs, unless none of its sources is wanted. */
static enum status capture_one(const struct settings *common, const struct inputs *inputs,
			       const struct unit *unit)
{
	struct settings settings = *common;
	struct buffer name = { 0 };
	struct capture capture;

	buffer_printf(&name, "%s.info",
		      unit->counts_count ? unit->counts[0]->path : unit->notes->path);
	settings.output = buffer_string(&name);
	settings.workers = 1;
	settings.profile = NULL;
	if (begin(&capture, &settings) && fold_units(&capture, unit, 1, &inputs->operands.links) &&
	    capture.totals.sources > 0 && driver_may_go_on(&capture.driver))
		write_tracefile(&capture);

	const enum status status = driver_report(&capture.driver);

	release(&capture);
	buffer_free(&name);
	return status;
}

/* geninfo's way without -o. A bad input spoils only its own tracefile. */
static enum status capture_each(const struct settings *settings)
{
	struct settings for_scan = *settings;
	struct capture all;

	for_scan.output = "/dev/null";

	const bool found = begin(&all, &for_scan) && inputs_find(&all.inputs, &all.driver);
	const struct plan *const plan = &all.inputs.plan;

	if (found && plan->units.count == 0)
		driver_no_data(&all.driver, why_no_data(&all));
	all.driver.writes = false;

	enum status status = driver_report(&all.driver);

	for (size_t i = 0; found && i < plan->units.count; i++) {
		struct unit unit = plan->units.items[i];
		const size_t count = unit.counts_count;

		unit.counts_count = count > 0;
		for (size_t k = 0; k<larger_of(count, 1); k++, unit.counts += count> 0)
			if (status == STATUS_OK || status == STATUS_BAD_INPUT)
				status = (enum status)larger_of(
					status, capture_one(settings, &all.inputs, &unit));
	}
	release(&all);
	return status;
}

static enum status run_capture(const struct settings *settings)
{
	if (settings->per_input)
		return capture_each(settings);

	struct capture capture;
	const bool done = begin(&capture, settings) && run_passes(&capture);
	enum status status = driver_report(&capture.driver);

	if ((status == STATUS_OK || status == STATUS_BAD_INPUT) && !settings->quiet &&
	    (!settings->persona || settings->verbose))
		inputs_print_audit(&capture.inputs, &capture.driver);
	if (done)
		status = driver_conclude(&capture.driver, &capture.totals, &capture.kinds, status);
	release(&capture);
	return status;
}

const struct command capture_command = {
	.name = "capture",
	.bit = FOR_CAPTURE,
	.operands = "PATH...",
	.summary = "read .gcda and .gcno files and write a tracefile",
	.description =
		"Read the .gcda and .gcno files in each PATH, a directory or one such file, and\n"
		"write an lcov tracefile. For example: covfold capture -o app.info build/",
	.run = run_capture,
};
