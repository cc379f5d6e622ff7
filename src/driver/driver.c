#include "driver/driver.h"

#include <unistd.h>

#include "driver/messages.h"
#include "driver/name_check.h"
#include "driver/outcome.h"
#include "driver/project.h"
#include "driver/resources.h"
#include "driver/signals.h"
#include "driver/thresholds.h"
#include "report/formats.h"

static struct span test_name_of(struct driver *driver)
{
	const char *const given = driver->setup.settings->test_name;
	const struct span name = test_name_clean(span_of(given), &driver->setup.arena);

	if (strcmp(name.data, given) != 0)
		problems_add(&driver->problems, PROBLEM_NAME, "", 0,
			     "the test name '%s' is written as '%s'", given, name.data);
	return name;
}

static void open_reports(struct driver *driver)
{
	const struct settings *const settings = driver->setup.settings;
	struct invocation *const invocation = driver->invocation;

	driver->reducer = (struct reducer){
		.setup = &driver->setup,
		.gating = &driver->gating,
		.context = { .comments = &settings->comments,
			     .rules = &settings->gate,
			     .html = &settings->html,
			     .ignores_case = settings->paths.ignore_case,
			     .show = settings->show,
			     .questions = settings->tests },
	};
	for (size_t i = 0; i < invocation->outputs.count; i++)
		if (invocation->outputs.items[i].format)
			reducer_add_report(&driver->reducer, invocation->outputs.items[i].format,
					   &invocation->outputs.items[i].output);
}

static void complete_input_context(struct driver *driver, bool has_builds)
{
	const struct setup *const setup = &driver->setup;
	const struct settings *const settings = setup->settings;
	struct input_context *const context = &driver->inputs.context;

	/* MC/DC needs the full dialect, so a tracefile has it only on request. */
	const bool takes_conditions =
		settings->conditions || (has_builds && context->takes & TAKES_TRACEFILES);

	context->working_directory = setup->working_directory;
	context->rules = setup->rules;
	context->locator = setup->locator;
	context->kinds = (struct kinds){
		.functions = !settings->no_functions,
		.branches = (settings->branches || settings->filters.source_level) &&
			    !settings->no_branches,
		.conditions = takes_conditions && !settings->no_conditions,
	};
	context->test = test_name_of(driver);
	context->keeps_tests =
		driver->reducer.needs & (NEEDS_TESTS | NEEDS_TEST_LIST) && !settings->forget_tests;
	context->escapes_tests = !(driver->reducer.needs & NEEDS_TESTS);
	context->finds_targets = driver->reducer.needs & NEEDS_TARGETS;
	context->survives_damage = settings->keep_going ||
				   setup->severities.of[PROBLEM_TRACEFILE_FORMAT] != SEVERITY_ERROR;
}

/* Set operations, gates, most reports and some filters need the data of every shard. If the run has
 * one of those, this names it in `what`. */
static bool needs_all_shards(const struct driver *driver, struct buffer *what)
{
	const struct setup *const setup = &driver->setup;

	if (driver->invocation->command->judges || setup->finisher.operation != SET_UNION)
		buffer_printf(what, "the result");
	else if (thresholds_are_set(setup->settings))
		buffer_printf(what, "a --fail-under threshold");
	else if (driver->reducer.needs & NEEDS_ALL_SHARDS)
		buffer_printf(what, "--report");
	return what->size > 0 || filters_need_whole(&setup->filters, what);
}

static bool check_shard(struct driver *driver)
{
	struct buffer what = { 0 };
	const bool ok = driver->setup.settings->shard.count == 0 ||
			!needs_all_shards(driver, &what) ||
			fail_as(&driver->error, ERROR_USAGE,
				"%s depends on the data of all shards, and cannot go with --shard; "
				"give it to the merge",
				buffer_string(&what));

	buffer_free(&what);
	return ok;
}

static enum verdict_wish verdict_wish(const struct driver *driver)
{
	if (driver->invocation->command->judges)
		return VERDICT_REQUIRED;
	return driver->reducer.needs & USES_VERDICT ? VERDICT_IF_RULES : VERDICT_UNWANTED;
}

/* Makes all that depends on the root, or on whether there are builds among the inputs. */
static bool complete(struct driver *driver, bool has_builds)
{
	struct setup *const setup = &driver->setup;

	if (!setup_complete(setup, has_builds, &driver->problems, &driver->error))
		return false;
	driver->reducer.context.base = setup->root.size ? setup->root : setup->checkout;
	if (setup->settings->tests.question == ASK_AFFECTED)
		driver->reducer.context.upcoming = &driver->gating.changes;
	driver->reducer.checks_names = has_builds;
	complete_input_context(driver, has_builds);
	return check_shard(driver) && gating_open(&driver->gating, setup, verdict_wish(driver),
						  &driver->problems, &driver->error);
}

bool driver_open(struct driver *driver, struct invocation *invocation)
{
	const struct command *const command = invocation->command;
	const struct settings *const settings = invocation->settings;

	*driver =
		(struct driver){ .invocation = invocation, .results.problems = &driver->problems };
	memory_set_handler(driver_out_of_memory, driver);
	if (settings->foreign_config)
		problems_add(&driver->problems, PROBLEM_FOREIGN_CONFIG, settings->foreign_config, 0,
			     "its owner is not you, root or the owner of the checkout");
	if (settings->verbose && settings->config && !settings->no_config)
		message_print("config: %s", settings->config);
	if (!setup_open(&driver->setup, command, settings, &driver->error))
		return false;
	if (invocation->main && command->output == &tracefile_format && !settings->output &&
	    isatty(STDOUT_FILENO))
		return fail_as(
			&driver->error, ERROR_USAGE,
			"name the tracefile with -o FILE, or ask for it on the terminal with -o -");
	open_reports(driver);
	driver->inputs.context = (struct input_context){ .settings = driver->setup.settings,
							 .takes = command->takes,
							 .problems = &driver->problems };
	inputs_open(&driver->inputs);

	/* In these cases, the rest has to wait until the inputs are found. */
	if (settings->project || command->takes == (TAKES_BUILDS | TAKES_TRACEFILES))
		return true;
	return complete(driver, command->takes == TAKES_BUILDS);
}

bool driver_start(struct driver *driver)
{
	const struct settings *const settings = driver->setup.settings;
	struct output *const profile = driver->invocation->profile;
	struct pool_options options = { .problems = &driver->problems, .stop = &signal_received };

	if (!resources_choose(settings, &options, &driver->error))
		return false;
	if (settings->progress == WHEN_ALWAYS ||
	    (settings->progress == WHEN_AUTO && !settings->quiet)) {
		driver->progress_bar = progress_bar_start(settings->progress);
		options.watch = progress_bar_watch;
		options.watcher = &driver->progress_bar;
	}

	/* A result that cannot be opened is a failure that the profile should tell of. */
	const bool is_open = invocation_open_outputs(driver->invocation, &driver->error);
	const bool records = profile ? profile->fd >= 0 : settings->stats;

	if (records)
		profiler_start(&driver->profiler, profile, &options);
	if (!is_open)
		return false;

	driver->pipeline = pipeline_start(&options, settings->paths.ignore_case, &driver->error);
	if (!driver->pipeline)
		return false;
	driver->results.pipeline = driver->pipeline;
	driver->inputs.context.pool = pipeline_pool(driver->pipeline);
	if (settings->verbose)
		resources_print(pool_options(pipeline_pool(driver->pipeline)));
	return true;
}

/* False if there have been errors, and the user did not ask to keep going. */
static bool may_go_on(struct driver *driver)
{
	problems_add_read_faults(&driver->problems);

	const enum status status = messages_status(&driver->problems, &driver->setup.severities);

	return status == STATUS_OK ||
	       (status == STATUS_BAD_INPUT && driver->setup.settings->keep_going);
}

/* The result is a fragment if it is one shard of a capture, or the sum of some. */
static struct reduce_orders make_orders(struct driver *driver)
{
	const struct settings *const settings = driver->setup.settings;
	struct input_findings *const findings = &driver->inputs.findings;
	struct reduce_orders orders = { findings->style, settings->shard.count > 0,
					!findings->has_tracefiles,
					findings->shards[SIDE_MAIN].count > 0,
					findings->has_tracefiles || settings->test_per_directory ||
						*settings->test_name };
	struct buffer unused = { 0 };

	if (settings->dialect != UNCHOSEN)
		orders.style.dialect = (enum dialect)settings->dialect;
	orders.style.functions &= !settings->no_functions;

	if (orders.fragment)
		*vector_push(&findings->shards[SIDE_MAIN]) = settings->shard;
	else if (needs_all_shards(driver, &unused))
		for (size_t side = 0; side < COUNT_OF(findings->shards); side++)
			shards_are_complete(&findings->shards[side], PROBLEM_SHARDS_NEEDED,
					    &driver->problems);
	else
		orders.fragment = !shards_are_complete(&findings->shards[SIDE_MAIN],
						       PROBLEM_SHARDS_MISSING, &driver->problems);
	buffer_free(&unused);

	if (orders.fragment) {
		fragment_write_comments(&findings->shards[SIDE_MAIN], &orders.style,
					&driver->fragment_comments);
		driver->results.fragment_comments = buffer_span(&driver->fragment_comments);
		orders.style.dialect = DIALECT_FULL;
	}
	return orders;
}

static bool has_lost_data(const problem_list *problems)
{
	for (size_t i = 0; i < problems->count; i++)
		if (problem_loses_data(problems->items[i].kind))
			return true;
	return false;
}

bool driver_no_data(struct driver *driver, const char *cause)
{
	const string_list *const operands = &driver->setup.settings->operands;
	enum problem_kind kind = PROBLEM_NO_DATA;

	if (has_lost_data(&driver->problems)) {
		cause = "no sound input is left";
	} else if (path_rules_dropped_any(driver->setup.rules)) {
		kind = PROBLEM_ALL_EXCLUDED;
		cause = "every source is excluded";
	}
	problems_add(&driver->problems, kind, operands->count == 1 ? operands->items[0] : "", 0,
		     "no coverage data: %s", cause);
	driver->lacks_data = driver->setup.severities.of[kind] == SEVERITY_ERROR;
	return !driver->lacks_data;
}

static void report_idle_filter(struct driver *driver, enum filter_kind kind, bool has_data)
{
	if (filters_have(&driver->setup.filters, kind) && !has_data)
		problems_add(&driver->problems, PROBLEM_UNUSED, "", 0,
			     "--filter %s is unused without --%s-coverage", filter_names[kind],
			     filter_names[kind]);
}

static void report_unused_options(struct driver *driver)
{
	const struct setup *const setup = &driver->setup;
	const struct kinds *const kinds = &driver->inputs.context.kinds;
	const bool has_tracefiles = driver->inputs.findings.has_tracefiles;

	/* By the time of a tracefile, a config file's patterns have mostly done their work. */
	const string_list *const excused =
		has_tracefiles ? &setup->settings->from_config : &(string_list){ 0 };

	path_rules_report_unused(setup->rules, excused, &driver->problems);
	filters_report_unused(&setup->filters, excused, &driver->problems);
	if (has_tracefiles)
		return;
	report_idle_filter(driver, FILTER_BRANCH, kinds->branches || kinds->conditions);
	report_idle_filter(driver, FILTER_MCDC, kinds->conditions);
}

/* Returns false if there is nothing to write. */
static bool check_result(struct driver *driver)
{
	const struct settings *const settings = driver->setup.settings;
	const struct inputs *const inputs = &driver->inputs;
	const struct totals *const totals = &driver->results.totals;
	struct kinds *const rows = &driver->results.rows;

	*rows = inputs->context.kinds;
	rows->functions |= settings->conventions.as_lcov_1x;
	rows->branches |= totals->branches.found > 0 || settings->conventions.as_lcov_1x;
	rows->conditions =
		totals->conditions.found > 0 || (rows->conditions && settings->conditions);

	/* What a fragment lacks, the other shards may have. */
	if (driver->allows_no_data || (inputs->found_any && driver->fragment_comments.size > 0))
		return true;
	if (inputs->found_any)
		report_unused_options(driver);
	if (totals->sources == 0)
		return driver_no_data(driver, inputs_explain_empty(inputs));
	if (!inputs->findings.has_tracefiles && settings->conditions && rows->conditions &&
	    totals->conditions.found == 0)
		problems_add(&driver->problems, PROBLEM_PARTLY_EMPTY, "", 0,
			     "--mcdc-coverage needs objects built by GCC 14 or later with "
			     "-fcondition-coverage, or by clang 18 or later with -fcoverage-mcdc");
	return true;
}

/* A build that is given where a tracefile could be implies --project. The workers are then forked
 * again, so that they have the completed setup. */
static bool find_inputs(struct driver *driver)
{
	struct inputs *const inputs = &driver->inputs;

	if (!inputs_find(inputs, &driver->error))
		return false;
	if (driver->setup.rules)
		return true;
	if ((driver->setup.settings->project || inputs->has_builds) &&
	    !project_apply(&driver->setup, inputs, &driver->error))
		return false;
	pool_renew_workers(inputs->context.pool);
	return complete(driver, inputs->has_builds);
}

bool driver_read(struct driver *driver)
{
	struct error *const error = &driver->error;

	if (!find_inputs(driver) || !inputs_read(&driver->inputs, driver->pipeline, error))
		return false;

	const struct reduce_orders orders = make_orders(driver);

	if (!may_go_on(driver) ||
	    !gating_match(&driver->gating, driver->pipeline, &driver->problems, error) ||
	    !reducer_run(&driver->reducer, driver->pipeline, &orders,
			 &driver->inputs.findings.names, &driver->results.totals, error) ||
	    (driver->reducer.checks_names &&
	     !name_check_run(&driver->setup, &driver->results, &driver->problems, error)) ||
	    !check_result(driver) || !may_go_on(driver))
		return false;
	return gating_judge(
		&driver->gating, &driver->results,
		messages_status(&driver->problems, &driver->setup.severities) != STATUS_OK, error);
}

bool driver_write(struct driver *driver)
{
	struct error *const error = &driver->error;

	for (size_t i = 0; i < driver->reducer.reports.count; i++) {
		const struct report *const report = &driver->reducer.reports.items[i];

		if (report->output->is_stream) /* it may be the same terminal */
			progress_bar_clear(&driver->progress_bar);
		if (!report_write(report, &driver->results, error))
			return false;
	}
	driver->has_written = may_go_on(driver) &&
			      profiler_add_sources(&driver->profiler, driver->pipeline, error) &&
			      pool_finish(pipeline_pool(driver->pipeline), error) &&
			      !signal_received &&
			      invocation_prepare_results(driver->invocation, error);
	return driver->has_written;
}

bool driver_run(struct driver *driver, struct invocation *invocation)
{
	return driver_open(driver, invocation) && driver_start(driver) && driver_read(driver) &&
	       driver_write(driver);
}

void driver_close(struct driver *driver)
{
	inputs_close(&driver->inputs);
	reducer_free(&driver->reducer);
	gating_free(&driver->gating);
	setup_free(&driver->setup);
	problems_free(&driver->problems);
	buffer_free(&driver->fragment_comments);
	memory_set_handler(NULL, NULL);
}
