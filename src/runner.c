#include "runner.h"

#include <stdio.h>
#include <unistd.h>

#include "base/number.h"
#include "engine/process.h"
#include "messages.h"
#include "signals.h"

/* Beyond this, a table's misses in the cache and its fresh pages cost more than spilling does. */
#define TABLE_BUDGET (64 * MIB)

static void out_of_memory(void *context)
{
	struct runner *const runner = context;

	meter_clear(&runner->meter);
	fputs("covfold: error: out of memory\n", stderr);
	output_close(&runner->output);
	_exit(STATUS_SYSTEM);
}

bool runner_open(struct runner *runner, const struct settings *settings)
{
	*runner = (struct runner){ .settings = settings, .output.fd = -1 };
	memory_set_handler(out_of_memory, runner);
	if (!policy_init(&runner->policy, settings, &runner->error))
		return false;
	if (!settings->output && isatty(STDOUT_FILENO))
		return fail_as(
			&runner->error, PROBLEM_USAGE,
			"name the tracefile with -o FILE, or ask for it on the terminal with -o -");
	/* $PWD if it is right, links and all, because that is what compilers record. */
	runner->working_directory = get_current_dir_name();
	return runner->working_directory ||
	       fail_system(&runner->error, "cannot find the working directory");
}

static const char *temporary_directory(const struct settings *settings)
{
	const char *const from_environment = getenv("TMPDIR");

	if (settings->temporary_directory)
		return settings->temporary_directory;
	return from_environment && *from_environment ? from_environment : "/tmp";
}

bool runner_start(struct runner *runner, const struct pipeline_stages *stages,
		  const char *unit_noun)
{
	const struct settings *const settings = runner->settings;
	const uint32_t workers = settings->workers ? settings->workers : processors_available();
	struct pipeline_options options = {
		.pool.workers = (uint32_t)smaller_of(workers, MOST_WORKERS),
		.pool.temporary_directory = temporary_directory(settings),
		.pool.problems = &runner->problems,
		.pool.stop = &signal_received,
		.stages = *stages,
		.unit_noun = unit_noun,
		.table_budget = TABLE_BUDGET,
	};

	if (settings->progress == PROGRESS_ALWAYS ||
	    (settings->progress == PROGRESS_AUTO && !settings->quiet)) {
		runner->meter = meter_start(settings->progress);
		options.pool.watch = meter_watch;
		options.pool.watcher = &runner->meter;
	}
	if (!output_open(&runner->output, settings->output ? settings->output : "-",
			 &runner->error))
		return false;
	runner->pipeline = pipeline_start(&options, &runner->error);
	return runner->pipeline != NULL;
}

bool runner_may_go_on(const struct runner *runner)
{
	const enum status status = messages_status(&runner->problems, &runner->policy);

	return status == STATUS_OK || (status == STATUS_BAD_INPUT && runner->settings->keep_going);
}

bool runner_write(struct runner *runner)
{
	const bool gzip = span_ends_with(span_of(runner->output.name), SPAN(".gz"));

	if (runner->output.is_stream) /* it may be the same terminal */
		meter_clear(&runner->meter);
	runner->written = pipeline_emit(runner->pipeline, &runner->output, gzip, &runner->error) &&
			  !signal_received && output_commit(&runner->output, &runner->error);
	return runner->written;
}

static void stop_workers(struct runner *runner)
{
	pipeline_stop(runner->pipeline);
	runner->pipeline = NULL;
	meter_clear(&runner->meter);
}

enum status runner_report(struct runner *runner)
{
	const bool failed = runner->error.text[0] != '\0';
	const enum status status = messages_status(&runner->problems, &runner->policy);

	stop_workers(runner);
	if (failed && runner->error.kind == PROBLEM_INTERRUPTED && !signal_received)
		signal_received = SIGPIPE; /* the reader has gone: end as any filter would */
	if (signal_received)
		return STATUS_SYSTEM;

	messages_report(&runner->problems, &runner->policy, runner->settings->verbose > 0);
	if (failed)
		return message_fatal(&runner->error);
	if (status == STATUS_BAD_INPUT && !runner->written && !runner->settings->keep_going)
		message_print("note: nothing was written to %s; --keep-going writes what is sound",
			      runner->output.name);
	return status;
}

void runner_print_totals(const struct runner *runner, const struct totals *totals,
			 const struct summary_rows *rows)
{
	struct buffer text = { 0 };

	if (runner->settings->quiet)
		return;
	summary_write(totals, rows, &text);
	fwrite(text.data, 1, text.size, runner->output.is_standard ? stderr : stdout);
	buffer_free(&text);
}

void runner_close(struct runner *runner)
{
	stop_workers(runner);
	output_close(&runner->output);
	problems_free(&runner->problems);
	free(runner->working_directory);
	memory_set_handler(NULL, NULL);
}
