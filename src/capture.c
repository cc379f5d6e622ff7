/* covfold capture: from .gcda and .gcno files to a tracefile. */
#include <ctype.h>
#include <fcntl.h>

#include "base/path.h"
#include "filter/finish.h"
#include "filter/functions.h"
#include "inputs.h"
#include "tracefile/writer.h"

/* What the workers need. Each gets its own copy when the pool starts. */
struct stages {
	struct locator *locator;
	bool knows_links;
	struct unit_reader reader;
	struct finisher finisher;
	struct tracefile_style style;
};

struct capture {
	struct runner runner;
	struct path_rules *rules;
	char *test_name;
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

/* `links` holds the directory links that the scan followed, whose targets are internal too. */
static void read_unit(void *context, struct span links, struct span unit, struct fold *fold,
		      problem_list *problems)
{
	struct stages *const stages = context;

	for (struct cursor rest = cursor_over(links); !stages->knows_links && rest.left > 0;)
		locator_add_internal(stages->locator, cursor_string(&rest));
	stages->knows_links = true;
	unit_fold(&stages->reader, unit, fold, problems);
}

static void finish(void *context, struct source *source, struct arena *arena,
		   problem_list *problems)
{
	finish_source(&((struct stages *)context)->finisher, source, arena, problems);
}

static void format(void *context, const struct source *source, struct buffer *out)
{
	tracefile_write(source, &((const struct stages *)context)->style, out);
}

static bool check_settings(const struct settings *settings, struct error *error)
{
	if (settings->operands.count == 0)
		return fail_as(error, PROBLEM_USAGE, "name a directory that holds .gcda files");
	if (settings->demangle && !functions_can_demangle())
		return fail_as(
			error, PROBLEM_USAGE,
			"--demangle-cpp needs libstdc++, and this covfold was built without it");
	if (settings->conditions && settings->dialect != UNCHOSEN &&
	    settings->dialect != DIALECT_FULL)
		return fail_as(
			error, PROBLEM_USAGE,
			"--mcdc-coverage needs --dialect full: the %s dialect has no MC/DC records",
			dialect_names[settings->dialect]);
	return true;
}

static enum dialect dialect_of(const struct settings *settings)
{
	if (settings->dialect != UNCHOSEN)
		return (enum dialect)settings->dialect;
	return settings->conditions ? DIALECT_FULL : DIALECT_PORTABLE;
}

/* lcov's readers would make the same change, and warn about it each time. */
static char *clean_test_name(const char *given, problem_list *problems)
{
	char *const name = memory_strdup(given);

	for (char *c = name; *c; c++)
		if (!isalnum((unsigned char)*c))
			*c = '_';
	if (strcmp(name, given) != 0)
		problems_add(problems, PROBLEM_NAME, "", 0, "the test name '%s' is written as '%s'",
			     given, name);
	return name;
}

static void check_source_directories(const string_list *directories, problem_list *problems)
{
	for (size_t i = 0; i < directories->count; i++) {
		struct file_identity identity;

		if (file_identify(AT_FDCWD, directories->items[i], &identity) != FILE_DIRECTORY)
			problems_add(
				problems, PROBLEM_UNUSED, "", 0,
				"--source-directory '%s' is unused: there is no such directory",
				directories->items[i]);
	}
}

static struct locator *make_locator(const struct capture *capture)
{
	const struct settings *const settings = capture->runner.settings;
	struct locator *const locator = locator_new(&settings->places, capture->rules,
						    span_of(capture->runner.working_directory));
	struct arena arena = { 0 };

	for (size_t i = 0; settings->places.no_external && i < settings->operands.count; i++) {
		const char *path = settings->operands.items[i];
		struct file_identity identity;

		if (file_identify(AT_FDCWD, path, &identity) == FILE_OTHER)
			path = arena_copy(&arena, path_directory(span_of(path))).data;
		locator_add_internal(locator, path);
	}
	if (settings->paths.root)
		locator_add_internal(locator, settings->paths.root);
	arena_free(&arena);
	return locator;
}

static bool prepare(struct capture *capture)
{
	struct runner *const runner = &capture->runner;
	const struct settings *const settings = runner->settings;
	struct stages *const stages = &capture->stages;

	if (!check_settings(settings, &runner->error))
		return false;
	capture->rules = path_rules_new(&settings->paths, span_of(runner->working_directory),
					&runner->error);
	if (!capture->rules)
		return false;
	capture->test_name = clean_test_name(settings->test_name, &runner->problems);
	check_source_directories(&settings->places.source_directories, &runner->problems);

	stages->locator = make_locator(capture);
	stages->reader.options = (struct unit_options){
		.functions = !settings->no_functions,
		.branches = settings->branches,
		.conditions = settings->conditions,
		.test = span_of(capture->test_name),
		.locate = locate,
		.locate_context = stages->locator,
	};
	stages->finisher = (struct finisher){
		.rules = capture->rules,
		.demangle = settings->demangle,
		.markers = !settings->no_markers,
	};
	stages->style = (struct tracefile_style){ dialect_of(settings), !settings->no_functions };
	return runner_start(runner, &(struct pipeline_stages){ stages, read_unit, finish, format },
			    "objects");
}

static bool fold_units(struct capture *capture)
{
	const struct inputs *const inputs = &capture->inputs;
	struct runner *const runner = &capture->runner;
	struct task_list tasks = { 0 };
	struct buffer links = { 0 };

	for (size_t i = 0; i < inputs->plan.units.count; i++) {
		unit_encode(&inputs->plan.units.items[i], &tasks.descriptions);
		tasks_end(&tasks, inputs->plan.units.items[i].bytes);
	}
	for (size_t i = 0; i < inputs->operands.links.count; i++)
		buffer_add_string(&links, inputs->operands.links.items[i]);

	const bool ok =
		pipeline_fold(runner->pipeline, &tasks, buffer_span(&links), &runner->error);

	tasks_free(&tasks);
	buffer_free(&links);
	return ok;
}

static bool has_lost_data(const problem_list *problems)
{
	for (size_t i = 0; i < problems->count; i++)
		if (problem_loses_data(problems->items[i].kind))
			return true;
	return false;
}

static void report_no_data(struct capture *capture)
{
	const struct settings *const settings = capture->runner.settings;
	const struct plan *const plan = &capture->inputs.plan;
	problem_list *const problems = &capture->runner.problems;
	const char *const place = settings->operands.count == 1 ? settings->operands.items[0] : "";
	const char *cause = "the objects hold no code, or markers exclude all of it";

	if (has_lost_data(problems))
		cause = "no sound input is left";
	else if (plan->units.count == 0 && plan->never_run.count > 0)
		cause = "there are .gcno files but no .gcda files, so nothing has run";
	else if (plan->units.count == 0)
		cause = settings->initial ? "no .gcno files were found"
					  : "no .gcda files were found";
	else if (settings->places.no_external)
		cause = "every source is excluded; with --no-external, also name the source tree, "
			"for instance with --root";
	else if (settings->paths.includes.count + settings->paths.excludes.count > 0)
		cause = "every source is excluded";
	problems_add(problems, PROBLEM_NO_DATA, place, 0, "no coverage data: %s", cause);
}

/* Gives false if there is nothing to write: not even --keep-going replaces a file with nothing. */
static bool check_result(struct capture *capture)
{
	struct runner *const runner = &capture->runner;

	if (capture->inputs.plan.units.count > 0)
		path_rules_report_unused(capture->rules, &runner->problems);
	if (capture->totals.sources == 0) {
		report_no_data(capture);
		return runner->policy.severity[PROBLEM_NO_DATA] != SEVERITY_ERROR;
	}
	if (runner->settings->conditions && capture->totals.conditions.found == 0)
		problems_add(&runner->problems, PROBLEM_PARTLY_EMPTY, "", 0,
			     "--mcdc-coverage needs objects built by GCC 14 or later with "
			     "-fcondition-coverage");
	return true;
}

static bool run_passes(struct capture *capture)
{
	struct runner *const runner = &capture->runner;

	return inputs_find(&capture->inputs, runner, capture->rules) && fold_units(capture) &&
	       runner_may_go_on(runner) &&
	       pipeline_reduce(runner->pipeline, &capture->totals, &runner->error) &&
	       check_result(capture) && runner_may_go_on(runner) && runner_write(runner);
}

static void release(struct capture *capture)
{
	runner_close(&capture->runner);
	inputs_free(&capture->inputs);
	unit_reader_free(&capture->stages.reader);
	finisher_free(&capture->stages.finisher);
	locator_free(capture->stages.locator);
	path_rules_free(capture->rules);
	free(capture->test_name);
}

static enum status run_capture(const struct settings *settings)
{
	struct capture capture = { 0 };
	const bool done =
		runner_open(&capture.runner, settings) && prepare(&capture) && run_passes(&capture);
	const enum status status = runner_report(&capture.runner);
	const struct summary_rows rows = { !settings->no_functions, settings->branches,
					   settings->conditions };

	if ((status == STATUS_OK || status == STATUS_BAD_INPUT) && !settings->quiet)
		inputs_print_audit(&capture.inputs, &capture.runner);
	if (done)
		runner_print_totals(&capture.runner, &capture.totals, &rows);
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
