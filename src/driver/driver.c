#include "driver/driver.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "driver/messages.h"
#include "driver/resources.h"
#include "driver/signals.h"
#include "driver/thresholds.h"
#include "filter/revisions.h"
#include "source/demangle.h"

/* Gives `status`, or that of a failure to write the profile. */
static enum status finish_profile(struct driver *driver, enum status status)
{
	const char *outcome = status == STATUS_OK ? "done" : "bad input";
	size_t counts[SEVERITY_ERROR + 1] = { 0 };
	struct error error;

	if (driver->error.text[0] || signal_received)
		outcome = signal_received ? "interrupted" : driver->error.text;
	counts[SEVERITY_ERROR] = driver->error.text[0] && !signal_received;
	for (size_t i = 0; i < driver->problems.count; i++)
		counts[driver->severities.of[driver->problems.items[i].kind]]++;
	return profiler_finish(&driver->profiler, driver->settings, outcome, counts[SEVERITY_ERROR],
			       counts[SEVERITY_WARNING], &error)
		       ? status
		       : message_fatal(&error);
}

static void out_of_memory(void *context, size_t wanted)
{
	struct driver *const driver = context;

	progress_bar_clear(&driver->progress_bar);
	output_close(&driver->output);
	reports_close(&driver->reports);
	if (driver->pipeline)
		pool_explain_shortage(pipeline_pool(driver->pipeline), wanted, &driver->error);
	else
		error_set(&driver->error, ERROR_SYSTEM, "out of memory");
	message_fatal(&driver->error);
	if (driver->pipeline)
		pool_stop(pipeline_pool(driver->pipeline));
	_exit((int)finish_profile(driver, STATUS_SYSTEM));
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

static bool find_places(struct driver *driver)
{
	const char *const root = driver->settings->paths.root;
	const struct span here = driver->working_directory = file_working_directory(&driver->arena);

	if (here.size == 0)
		return fail_system(&driver->error, "cannot find the working directory");
	driver->checkout = file_find_above(here, ".git", &driver->arena);
	if (driver->checkout.size == 0)
		driver->checkout = here;
	if (root)
		driver->root = path_resolve(&driver->arena, here, span_of(root));
	return true;
}

bool driver_open(struct driver *driver, const struct settings *settings, enum command_bit command)
{
	/* Who asks for reports and names no tracefile does not want one on standard output. */
	const bool writes = command & (FOR_CAPTURE | FOR_MERGE) &&
			    (settings->output || !string_list_has(&settings->flags, "report"));

	*driver = (struct driver){
		.settings = settings, .command = command, .writes = writes, .output.fd = -1
	};
	memory_set_handler(out_of_memory, driver);
	if (!severities_init(&driver->severities, settings, &driver->error))
		return false;
	if (settings->demangle && !demangler_is_there())
		return fail_as(
			&driver->error, ERROR_USAGE,
			"--demangle-cpp needs libstdc++, and this covfold was built without it");
	if (settings->checksums && !settings->no_checksums && !revisions_can_checksum())
		return fail_as(&driver->error, ERROR_USAGE,
			       "--checksum needs libmd, and this covfold was built without it");
	if (writes && !settings->output && isatty(STDOUT_FILENO))
		return fail_as(
			&driver->error, ERROR_USAGE,
			"name the tracefile with -o FILE, or ask for it on the terminal with -o -");
	if (!find_places(driver))
		return false;
	check_source_directories(&settings->places.source_directories, &driver->problems);
	driver->rules = path_rules_new(&settings->paths, driver->working_directory, &driver->error);
	return driver->rules &&
	       filters_open(&driver->filters, &settings->filters,
			    command == FOR_CAPTURE && !settings->no_markers, &driver->error);
}

struct finisher driver_finisher(const struct driver *driver)
{
	const struct settings *const settings = driver->settings;
	const enum checksums wanted = settings->checksums ? CHECKSUMS_MADE : CHECKSUMS_KEPT;

	return (struct finisher){
		.rules = driver->rules,
		.filters = &driver->filters,
		.checksums = settings->no_checksums ? CHECKSUMS_DROPPED : wanted,
		.demangle = settings->demangle,
		.keep_clashes = driver->severities.of[PROBLEM_REVISIONS] != SEVERITY_ERROR,
		.count_excluded = settings->count_excluded,
	};
}

static size_t count_outputs(const struct driver *driver)
{
	return driver->reports.list.count + driver->writes;
}

/* The tracefile is the last, so that it is replaced only if all else went well. */
static struct output *output_at(const struct driver *driver, size_t index)
{
	return index < driver->reports.list.count ? &driver->reports.list.items[index].output
						  : (struct output *)&driver->output;
}

static bool is_same_output(struct driver *driver, const struct output *a, const struct output *b)
{
	if (!a->target || !b->target)
		return a->is_standard && b->is_standard;
	return span_equal(
		path_resolve(&driver->arena, driver->working_directory, span_of(a->target)),
		path_resolve(&driver->arena, driver->working_directory, span_of(b->target)));
}

static bool open_outputs(struct driver *driver)
{
	const struct settings *const settings = driver->settings;

	if ((driver->writes &&
	     !output_open(&driver->output, settings->output ? settings->output : "-",
			  &driver->error)) ||
	    !reports_open(&driver->reports, settings, driver->command,
			  driver->root.size ? driver->root : driver->checkout, &driver->error))
		return false;
	for (size_t i = 0; i < count_outputs(driver); i++)
		for (size_t k = 0; k < i; k++)
			if (is_same_output(driver, output_at(driver, i), output_at(driver, k)))
				return fail_as(&driver->error, ERROR_USAGE,
					       "two outputs would both go to %s",
					       output_at(driver, i)->name);
	return true;
}

bool driver_start(struct driver *driver, const struct pipeline_stages *stages,
		  const char *unit_noun, size_t table_budget)
{
	const struct settings *const settings = driver->settings;
	struct pipeline_options options = {
		.pool.problems = &driver->problems,
		.pool.stop = &signal_received,
		.stages = *stages,
		.extra_texts = reports_texts(&driver->reports),
		.unit_noun = unit_noun,
		.ignore_case = settings->paths.ignore_case,
		.table_budget = table_budget,
	};

	if (!resources_choose(settings, &options.pool, &driver->error))
		return false;
	if (settings->progress == PROGRESS_ALWAYS ||
	    (settings->progress == PROGRESS_AUTO && !settings->quiet)) {
		driver->progress_bar = progress_bar_start(settings->progress);
		options.pool.watch = progress_bar_watch;
		options.pool.watcher = &driver->progress_bar;
	}
	if (!open_outputs(driver) ||
	    !profiler_start(&driver->profiler, settings, &options.pool, &driver->error))
		return false;
	driver->pipeline = pipeline_start(&options, &driver->error);
	if (driver->pipeline && settings->verbose)
		resources_print(pool_options(pipeline_pool(driver->pipeline)));
	return driver->pipeline != NULL;
}

void driver_report_unused(struct driver *driver)
{
	/* A config file's patterns have mostly done their work in the capture. */
	const string_list none = { 0 };
	const string_list *const excused =
		driver->command == FOR_CAPTURE ? &none : &driver->settings->from_config;

	path_rules_report_unused(driver->rules, excused, &driver->problems);
	filters_report_unused(&driver->filters, excused, &driver->problems);
}

bool driver_may_go_on(const struct driver *driver)
{
	const enum status status = messages_status(&driver->problems, &driver->severities);

	return status == STATUS_OK || (status == STATUS_BAD_INPUT && driver->settings->keep_going);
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
	const string_list *const operands = &driver->settings->operands;
	enum problem_kind kind = PROBLEM_NO_DATA;

	if (has_lost_data(&driver->problems)) {
		cause = "no sound input is left";
	} else if (path_rules_dropped_any(driver->rules)) {
		kind = PROBLEM_ALL_EXCLUDED;
		cause = "every source is excluded";
	}
	problems_add(&driver->problems, kind, operands->count == 1 ? operands->items[0] : "", 0,
		     "no coverage data: %s", cause);
	driver->lacks_data = driver->severities.of[kind] == SEVERITY_ERROR;
	return !driver->lacks_data;
}

static bool write_tracefile(struct driver *driver, struct span head)
{
	const string_list *const comments = &driver->settings->comments;
	struct spool *const spool = pool_spool(pipeline_pool(driver->pipeline));
	const uint64_t start = spool_position(spool);

	buffer_add(&spool->pending, head);
	for (size_t i = 0; i < comments->count; i++)
		tracefile_write_comment(span_of(comments->items[i]), &spool->pending);
	return pipeline_emit(driver->pipeline,
			     &(struct emission){ .head = spool_since(spool, start) },
			     &driver->output, &driver->error);
}

bool driver_write(struct driver *driver, struct span head, const struct results *results)
{
	for (size_t i = 0; i < count_outputs(driver); i++)
		if (output_at(driver, i)->is_stream) /* it may be the same terminal */
			progress_bar_clear(&driver->progress_bar);
	driver->written =
		(!driver->writes || write_tracefile(driver, head)) &&
		reports_write(&driver->reports, driver->pipeline, results, &driver->error) &&
		profiler_add_sources(&driver->profiler, driver->pipeline, &driver->error) &&
		pool_finish(pipeline_pool(driver->pipeline), &driver->error) && !signal_received;
	for (size_t i = 0; driver->written && i < count_outputs(driver); i++)
		driver->written = output_commit(output_at(driver, i), &driver->error);
	return driver->written;
}

FILE *driver_results_stream(const struct driver *driver)
{
	for (size_t i = 0; i < count_outputs(driver); i++)
		if (output_at(driver, i)->is_standard)
			return stderr;
	return driver->profiler.output.is_standard ? stderr : stdout;
}

static void stop_workers(struct driver *driver)
{
	pipeline_stop(driver->pipeline);
	driver->pipeline = NULL;
	progress_bar_clear(&driver->progress_bar);
}

static enum status report_problems(struct driver *driver)
{
	const bool failed = driver->error.text[0] != '\0';
	const enum status status = messages_status(&driver->problems, &driver->severities);

	stop_workers(driver);
	if (failed && driver->error.kind == ERROR_INTERRUPTED && !signal_received)
		signal_received = SIGPIPE; /* the reader has gone: end as any filter would */
	if (signal_received)
		return STATUS_SYSTEM;

	messages_report(&driver->problems, &driver->severities, driver->settings->verbose > 0);
	if (failed)
		return message_fatal(&driver->error);
	if (status == STATUS_BAD_INPUT && driver->writes && !driver->written &&
	    !driver->settings->keep_going)
		message_print("note: nothing was written to %s%s", driver->output.name,
			      driver->lacks_data ? "" : "; --keep-going writes what is sound");
	return status;
}

enum status driver_report(struct driver *driver)
{
	return finish_profile(driver, report_problems(driver));
}

enum status driver_conclude(const struct driver *driver, const struct totals *totals,
			    const struct summary_rows *rows, enum status status)
{
	const struct settings *const settings = driver->settings;
	struct buffer text = { 0 };

	/* Totals are the result of `summary`, and so are not silenced, except by lcov's rules. */
	if (!settings->quiet || (driver->command == FOR_SUMMARY && !settings->persona))
		summary_write(totals, rows, &text);

	FILE *const stream = driver_results_stream(driver);

	fputs(buffer_string(&text), stream);
	buffer_free(&text);
	return thresholds_hold(settings, totals, stream) || status != STATUS_OK ? status
										: STATUS_GATE;
}

void driver_close(struct driver *driver)
{
	stop_workers(driver);
	output_close(&driver->output);
	reports_close(&driver->reports);
	problems_free(&driver->problems);
	path_rules_free(driver->rules);
	filters_free(&driver->filters);
	arena_free(&driver->arena);
	memory_set_handler(NULL, NULL);
}
