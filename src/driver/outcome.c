#include "driver/outcome.h"

#include <unistd.h>

#include "base/cursor.h"
#include "driver/messages.h"
#include "driver/signals.h"
#include "driver/thresholds.h"

static bool misses_a_limit(const struct driver *driver)
{
	const struct verdict *const verdict = driver->results.verdict;

	for (enum kind kind = 0; kind < KINDS; kind++)
		if (threshold_is_missed(driver->setup.settings, &driver->results.totals, kind))
			return true;
	return driver->invocation->command->bit == FOR_GATE && verdict && !verdict->passed;
}

static const char *name_outcome(const struct driver *driver, enum status status)
{
	if (signal_received)
		return "interrupted";
	if (driver->error.text[0])
		return driver->error.text;
	if (status != STATUS_OK)
		return "bad input";
	return misses_a_limit(driver) ? "coverage is below a limit" : "done";
}

static bool finish_profile(struct driver *driver, enum status status, struct error *error)
{
	struct overview *const overview = &driver->profiler.recorder.overview;

	if (!driver->profiler.is_on)
		return true;
	overview->outcome = name_outcome(driver, status);
	overview->ran_out_of_memory = driver->error.kind == ERROR_MEMORY;
	overview->facts[FACT_ERRORS] = driver->error.text[0] && !signal_received;
	for (size_t i = 0; i < driver->problems.count; i++) {
		const struct problem *const problem = &driver->problems.items[i];

		if (!problem_text(problem->kind)->is_note)
			profiler_add_problem(&driver->profiler, problem,
					     driver->setup.severities.of[problem->kind]);
	}
	return profiler_finish(&driver->profiler, driver->setup.settings, error);
}

void driver_out_of_memory(void *context, size_t wanted)
{
	struct driver *const driver = context;
	struct error error;

	progress_bar_clear(&driver->progress_bar);
	invocation_discard_results(driver->invocation);
	if (driver->pipeline)
		pool_explain_shortage(pipeline_pool(driver->pipeline), wanted, &driver->error);
	else
		error_set(&driver->error, ERROR_MEMORY, "out of memory");
	message_fatal(&driver->error);
	if (driver->pipeline)
		pool_stop(pipeline_pool(driver->pipeline));
	if (!finish_profile(driver, STATUS_SYSTEM, &error))
		message_fatal(&error);
	_exit(STATUS_SYSTEM);
}

static enum status report_problems(struct driver *driver)
{
	const struct settings *const settings = driver->setup.settings;
	const struct output *const output = driver->invocation->main;
	const bool failed = driver->error.text[0] != '\0';
	const enum status status = messages_status(&driver->problems, &driver->setup.severities);

	if (failed && driver->error.kind == ERROR_INTERRUPTED && !signal_received)
		signal_received = SIGPIPE; /* the reader has gone: end as any filter would */
	if (signal_received)
		return STATUS_SYSTEM;

	messages_report(&driver->problems, &driver->setup.severities, settings->verbose > 0);
	if (failed)
		return message_fatal(&driver->error);
	if (status == STATUS_BAD_INPUT && output && !driver->has_written && !settings->keep_going)
		message_print("note: nothing was written to %s%s", output->name,
			      driver->lacks_data || !driver->inputs.found_any
				      ? ""
				      : "; --keep-going writes what is sound");
	return status;
}

enum status driver_end(struct driver *driver)
{
	struct error error;

	pipeline_stop(driver->pipeline);
	driver->pipeline = driver->results.pipeline = NULL;
	progress_bar_clear(&driver->progress_bar);
	problems_add_read_faults(&driver->problems);

	const enum status status = report_problems(driver);

	if (!finish_profile(driver, status, &error) ||
	    (driver->has_written && !signal_received &&
	     !invocation_commit_results(driver->invocation, &error)))
		return message_fatal(&error);
	return status;
}

void driver_print_audit(const struct driver *driver, enum status status)
{
	const struct settings *const settings = driver->setup.settings;
	struct buffer lines = { 0 };

	if ((status != STATUS_OK && status != STATUS_BAD_INPUT) || settings->quiet ||
	    (settings->conventions.hides_file_counts && !settings->verbose))
		return;
	inputs_audit(&driver->inputs, &lines);
	for (struct cursor rest = cursor_over(buffer_span(&lines)); rest.left > 0;)
		message_print("%s", cursor_string(&rest));
	buffer_free(&lines);
}

enum status driver_conclude(const struct driver *driver, bool prints_totals, enum status status)
{
	const struct results *const results = &driver->results;
	const struct conventions *const conventions = &driver->setup.settings->conventions;
	FILE *const stream = invocation_results_stream(driver->invocation);
	struct buffer text = { 0 };

	if (prints_totals) {
		buffer_printf(&text, "%s:\n",
			      conventions->summary_title ? conventions->summary_title
							 : "Summary coverage rate");
		summary_write(&results->totals, &results->rows, conventions->as_lcov_1x, &text);
	}
	fputs(buffer_string(&text), stream);
	buffer_free(&text);
	if (!thresholds_hold(driver->setup.settings, &results->totals, stream) &&
	    status == STATUS_OK)
		return STATUS_GATE;
	return status;
}
