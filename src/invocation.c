#include "invocation.h"

#include <inttypes.h>
#include <unistd.h>

#include "report/words.h"
#include "ui/signals.h"

static struct planner planner_of(struct invocation *invocation)
{
	return (struct planner){ invocation->command,   invocation->settings,
				 invocation->only,      &invocation->plan,
				 &invocation->outputs,  &invocation->run.problems,
				 &invocation->run.error };
}

enum status invocation_open(struct invocation *invocation)
{
	const struct planner planner = planner_of(invocation);
	struct outputs *const outputs = &invocation->outputs;

	invocation->run.plan = &invocation->plan;

	/* The log is written as it goes, so that an abrupt end loses nothing. */
	if (!plan_open(&planner) ||
	    (outputs->log && !output_open_directly(outputs->log, planner.error)))
		return message_fatal(planner.error);
	if (outputs->log)
		messages_copy_to(outputs->log);
	return STATUS_OK;
}

enum status invocation_close(struct invocation *invocation, enum status status)
{
	struct output *const log = invocation->outputs.log;
	struct error error;

	if (log && log->fd >= 0) {
		messages_copy_to(NULL);
		if (!messages_check_log(&error) || !output_commit(log, &error))
			status = message_fatal(&error);
	}
	memory_set_handler(NULL, NULL);
	outputs_close(&invocation->outputs);
	run_free(&invocation->run);
	plan_free(&invocation->plan);
	return status;
}

enum status invoke(struct invocation *invocation)
{
	const enum status status = invocation_open(invocation);

	return invocation_close(
		invocation, status == STATUS_OK ? invocation->command->run(invocation) : status);
}

FILE *invocation_results_stream(const struct invocation *invocation)
{
	return outputs_take_stdout(&invocation->outputs) ? stderr : stdout;
}

bool invocation_is_talkative(const struct invocation *invocation)
{
	const struct settings *const settings = invocation->settings;

	return !settings->quiet && (settings->verbose || !settings->conventions.is_terse);
}

static bool misses_a_limit(const struct run *run)
{
	return verdict_count(&run->results.thresholds, OUTCOME_FAILED) > 0 ||
	       (run->plan->judges && !run->results.verdict.passed);
}

static const char *name_missed_limit(const struct run *run, struct arena *arena)
{
	const struct verdict *const verdict =
		run->plan->judges ? &run->results.verdict : &run->results.thresholds;
	const struct rule_result *result = verdict->results.items;

	while (result->outcome != OUTCOME_FAILED)
		result++;
	return arena_printf(arena, "coverage is below a limit: %s",
			    describe_rule(result, &run->results.sums, arena));
}

static const char *name_outcome(const struct run *run, enum status status, struct arena *arena)
{
	if (signal_received)
		return "interrupted";
	if (run->error.text[0])
		return run->error.text;
	if (status != STATUS_OK)
		return "bad input";
	return misses_a_limit(run) ? name_missed_limit(run, arena) : "done";
}

static bool finish_profile(struct invocation *invocation, enum status status, struct error *error)
{
	const struct run *const run = &invocation->run;
	struct profiler *const profiler = &invocation->profiler;
	struct overview *const overview = &profiler->recorder.overview;

	if (!profiler->is_on)
		return true;
	overview->outcome = name_outcome(run, status, &invocation->plan.arena);
	overview->ran_out_of_memory = run->error.kind == ERROR_MEMORY;
	overview->facts[FACT_ERRORS] = run->error.text[0] && !signal_received;
	for (size_t i = 0; i < run->problems.count; i++) {
		const struct problem *const problem = &run->problems.items[i];

		if (!problem_text(problem->kind)->is_note)
			profiler_add_problem(profiler, problem,
					     run->plan->severities.of[problem->kind]);
	}
	return profiler_finish(profiler, invocation->settings->stats, error);
}

/* The coordinator's memory handler. It ends the process. */
static void end_without_memory(void *context, size_t wanted)
{
	struct invocation *const invocation = context;
	struct run *const run = &invocation->run;
	struct pool *const pool =
		run->results.pipeline ? pipeline_pool(run->results.pipeline) : NULL;
	struct error error;

	progress_bar_clear(&invocation->progress_bar);
	outputs_discard(&invocation->outputs);
	if (pool)
		pool_explain_shortage(pool, wanted, &run->error);
	else
		error_set(&run->error, ERROR_MEMORY, "out of memory");
	message_fatal(&run->error);
	if (pool)
		pool_stop(pool);
	if (!profiler_stop(&invocation->profiler, &error) ||
	    !finish_profile(invocation, STATUS_SYSTEM, &error))
		message_fatal(&error);
	_exit(STATUS_SYSTEM);
}

static void print_resources(const struct pool_options *options)
{
	const struct budget *const budget = &options->budget;

	message_print("resources: %" PRIu32 " worker%s, %" PRIu64
		      " MB of memory (%s), temporary files in %s%s",
		      options->workers, plural(options->workers), budget->total / MIB,
		      budget->origin, options->temporary_directory,
		      budget->spools_in_memory ? " (held in memory)" : "");
}

bool invocation_start(struct invocation *invocation)
{
	const struct settings *const settings = invocation->settings;
	const struct planner planner = planner_of(invocation);
	struct pool_options *const pool = &invocation->plan.pool;
	struct output *const profile = invocation->outputs.profile;

	memory_set_handler(end_without_memory, invocation);
	if (settings->verbose && settings->config && !settings->no_config)
		message_print("config: %s", settings->config);
	if (!plan_begin(&planner))
		return false;
	pool->stop = &signal_received;
	if (settings->progress == WHEN_ALWAYS ||
	    (settings->progress == WHEN_AUTO && !settings->quiet)) {
		invocation->progress_bar = progress_bar_start((enum when)settings->progress);
		pool->watch = progress_bar_watch;
		pool->watcher = &invocation->progress_bar;
	}

	/* A result that cannot be opened is a failure that the profile should tell of. */
	const bool is_open = outputs_open(
		&invocation->outputs, choose_temporary_directory(settings, false), planner.error);

	if (profile ? profile->fd >= 0 : settings->stats)
		profiler_start(&invocation->profiler, profile, pool);
	if (!is_open || !run_start(&invocation->run))
		return false;
	if (settings->verbose)
		print_resources(pool_options(invocation->run.inputs.pool));
	return true;
}

bool invocation_find_inputs(struct invocation *invocation)
{
	const struct planner planner = planner_of(invocation);

	return inputs_find(&invocation->run.inputs, planner.error) &&
	       plan_complete(&planner, &invocation->run.inputs);
}

static enum status print_problems(struct invocation *invocation)
{
	struct run *const run = &invocation->run;
	const struct output *const output = invocation->outputs.main;
	const bool failed = run->error.text[0] != '\0';
	const enum status status = messages_status(&run->problems, &run->plan->severities);

	if (failed && run->error.kind == ERROR_INTERRUPTED && !signal_received)
		signal_received = SIGPIPE; /* the reader has gone: end as any filter would */
	if (signal_received)
		return STATUS_SYSTEM;

	messages_report(&run->problems, &run->plan->severities, invocation->settings->verbose > 0);
	if (failed)
		return message_fatal(&run->error);
	if (status == STATUS_BAD_INPUT && output && !invocation->has_written &&
	    !run->plan->keeps_going)
		message_print("note: nothing was written to %s%s", output->name,
			      run->lacks_data || !run->inputs.found_any
				      ? ""
				      : "; --keep-going writes what is sound");
	return status;
}

bool invocation_commit(struct invocation *invocation, struct error *error)
{
	signals_hold_deadline(true);

	const bool ok = messages_check_log(error) && outputs_commit(&invocation->outputs, error);

	signals_hold_deadline(false);
	return ok;
}

enum status invocation_end(struct invocation *invocation)
{
	struct error error;

	run_stop(&invocation->run);
	progress_bar_clear(&invocation->progress_bar);

	enum status status = print_problems(invocation);

	if (profiler_stop(&invocation->profiler, &error) && invocation->has_written &&
	    !signal_received && !invocation_commit(invocation, &invocation->run.error))
		status = message_fatal(&invocation->run.error);
	return finish_profile(invocation, status, &error) ? status : message_fatal(&error);
}

/* What became of the input files: a capture always tells, and other commands with -v. */
static void print_audit(const struct invocation *invocation)
{
	const bool is_verbose = invocation->settings->verbose > 0;
	struct buffer lines = { 0 };

	if (invocation_is_talkative(invocation) &&
	    (is_verbose || invocation->command->takes == TAKES_BUILDS))
		inputs_audit(&invocation->run.inputs, is_verbose, &lines);
	messages_print_all(&lines);
}

static void print_results(struct invocation *invocation)
{
	struct run *const run = &invocation->run;
	FILE *const stream = invocation_results_stream(invocation);
	struct buffer lines = { 0 };

	for (size_t i = 0; i < run->reports.count; i++) {
		struct report *const report = &run->reports.items[i];

		if (!report->output)
			fputs(buffer_string(&report->text), stream);
		else if (report->output == invocation->outputs.main && report->format->remark &&
			 invocation_is_talkative(invocation))
			report->format->remark(report, &run->results, &lines);
		messages_print_all(&lines);
	}
	fflush(stream);
	describe_missed_thresholds(&run->results, &run->plan->gate, &lines);
	messages_print_all(&lines);
}

/* Coverage that is not whole would be a false baseline. */
static enum status record(struct invocation *invocation, enum status status)
{
	const struct results *const results = &invocation->run.results;
	struct error error;

	if (!invocation->outputs.record || signal_received)
		return status;
	if (status != STATUS_OK || !invocation->has_written || results->totals.stale_sources > 0 ||
	    invocation->settings->running.has_failed) {
		message_print("note: nothing was recorded, as the coverage is not whole");
		return status;
	}
	return history_record(&invocation->plan.history, invocation->outputs.record, &results->sums,
			      &error)
		       ? status
		       : message_fatal(&error);
}

enum status invocation_report(struct invocation *invocation)
{
	struct run *const run = &invocation->run;
	const bool has_read =
		invocation_start(invocation) && invocation_find_inputs(invocation) && run_read(run);

	/* A single input gets no tracefile if none of its sources is wanted. */
	invocation->has_written =
		has_read && !(invocation->only && run->results.totals.sources == 0) &&
		profiler_add_sources(&invocation->profiler, run->results.pipeline, &run->error) &&
		run_write(run) && !signal_received &&
		outputs_prepare(&invocation->outputs, &run->error);

	const enum status status = record(invocation, invocation_end(invocation));

	if (invocation->only || (status != STATUS_OK && status != STATUS_BAD_INPUT))
		return status;
	print_audit(invocation);
	if (invocation->has_written)
		print_results(invocation);
	if (status != STATUS_OK || !misses_a_limit(run))
		return status;
	return run->plan->judges && run->results.verdict.is_refused ? STATUS_BAD_INPUT
								    : STATUS_GATE;
}
