#include "runner.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "filter/demangle.h"
#include "filter/revisions.h"
#include "messages.h"
#include "resources.h"
#include "signals.h"
#include "thresholds.h"

/* Gives `status`, or that of a failure to write the profile. */
static enum status finish_profile(struct runner *runner, enum status status)
{
	const char *outcome = status == STATUS_OK ? "done" : "bad input";
	size_t counts[SEVERITY_ERROR + 1] = { 0 };
	struct error error;

	if (runner->error.text[0] || signal_received)
		outcome = signal_received ? "interrupted" : runner->error.text;
	counts[SEVERITY_ERROR] = runner->error.text[0] && !signal_received;
	for (size_t i = 0; i < runner->problems.count; i++)
		counts[runner->policy.severity[runner->problems.items[i].kind]]++;
	return profiler_finish(&runner->profiler, runner->settings, outcome, counts[SEVERITY_ERROR],
			       counts[SEVERITY_WARNING], &error)
		       ? status
		       : message_fatal(&error);
}

static void out_of_memory(void *context, size_t wanted)
{
	struct runner *const runner = context;

	meter_clear(&runner->meter);
	output_close(&runner->output);
	reports_close(&runner->reports);
	if (runner->pipeline)
		pool_explain_shortage(pipeline_pool(runner->pipeline), wanted, &runner->error);
	else
		error_set(&runner->error, PROBLEM_SYSTEM, "out of memory");
	message_fatal(&runner->error);
	if (runner->pipeline)
		pool_stop(pipeline_pool(runner->pipeline));
	_exit((int)finish_profile(runner, STATUS_SYSTEM));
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

static bool find_places(struct runner *runner)
{
	const char *const root = runner->settings->paths.root;
	const struct span here = runner->working_directory = file_working_directory(&runner->arena);

	if (here.size == 0)
		return fail_system(&runner->error, "cannot find the working directory");
	runner->checkout = file_find_above(here, ".git", &runner->arena);
	if (runner->checkout.size == 0)
		runner->checkout = here;
	if (root)
		runner->root = path_resolve(&runner->arena, here, span_of(root));
	return true;
}

bool runner_open(struct runner *runner, const struct settings *settings, enum command_bit command)
{
	/* Who asks for reports and names no tracefile does not want one on standard output. */
	const bool writes = command & (FOR_CAPTURE | FOR_MERGE) &&
			    (settings->output || !string_list_has(&settings->flags, "report"));

	*runner = (struct runner){
		.settings = settings, .command = command, .writes = writes, .output.fd = -1
	};
	memory_set_handler(out_of_memory, runner);
	if (!policy_init(&runner->policy, settings, &runner->error))
		return false;
	if (settings->demangle && !demangler_is_there())
		return fail_as(
			&runner->error, PROBLEM_USAGE,
			"--demangle-cpp needs libstdc++, and this covfold was built without it");
	if (settings->checksums && !settings->no_checksums && !revisions_can_checksum())
		return fail_as(&runner->error, PROBLEM_USAGE,
			       "--checksum needs libmd, and this covfold was built without it");
	if (writes && !settings->output && isatty(STDOUT_FILENO))
		return fail_as(
			&runner->error, PROBLEM_USAGE,
			"name the tracefile with -o FILE, or ask for it on the terminal with -o -");
	if (!find_places(runner))
		return false;
	check_source_directories(&settings->places.source_directories, &runner->problems);
	runner->rules = path_rules_new(&settings->paths, runner->working_directory, &runner->error);
	return runner->rules &&
	       filters_open(&runner->filters, &settings->filters,
			    command == FOR_CAPTURE && !settings->no_markers, &runner->error);
}

struct finisher runner_finisher(const struct runner *runner)
{
	const struct settings *const settings = runner->settings;
	const enum checksums wanted = settings->checksums ? CHECKSUMS_MADE : CHECKSUMS_KEPT;

	return (struct finisher){
		.rules = runner->rules,
		.filters = &runner->filters,
		.checksums = settings->no_checksums ? CHECKSUMS_DROPPED : wanted,
		.demangle = settings->demangle,
		.keep_clashes = runner->policy.severity[PROBLEM_REVISIONS] != SEVERITY_ERROR,
		.count_excluded = settings->count_excluded,
	};
}

static size_t count_outputs(const struct runner *runner)
{
	return runner->reports.list.count + runner->writes;
}

/* The tracefile is the last, so that it is replaced only if all else went well. */
static struct output *output_at(const struct runner *runner, size_t index)
{
	return index < runner->reports.list.count ? &runner->reports.list.items[index].output
						  : (struct output *)&runner->output;
}

static bool is_same_output(struct runner *runner, const struct output *a, const struct output *b)
{
	if (!a->target || !b->target)
		return a->is_standard && b->is_standard;
	return span_equal(
		path_resolve(&runner->arena, runner->working_directory, span_of(a->target)),
		path_resolve(&runner->arena, runner->working_directory, span_of(b->target)));
}

static bool open_outputs(struct runner *runner)
{
	const struct settings *const settings = runner->settings;

	if ((runner->writes &&
	     !output_open(&runner->output, settings->output ? settings->output : "-",
			  &runner->error)) ||
	    !reports_open(&runner->reports, settings, runner->command,
			  runner->root.size ? runner->root : runner->checkout, &runner->error))
		return false;
	for (size_t i = 0; i < count_outputs(runner); i++)
		for (size_t k = 0; k < i; k++)
			if (is_same_output(runner, output_at(runner, i), output_at(runner, k)))
				return fail_as(&runner->error, PROBLEM_USAGE,
					       "two outputs would both go to %s",
					       output_at(runner, i)->name);
	return true;
}

bool runner_start(struct runner *runner, const struct pipeline_stages *stages,
		  const char *unit_noun, size_t table_budget)
{
	const struct settings *const settings = runner->settings;
	struct pipeline_options options = {
		.pool.problems = &runner->problems,
		.pool.stop = &signal_received,
		.stages = *stages,
		.extra_texts = reports_texts(&runner->reports),
		.unit_noun = unit_noun,
		.ignore_case = settings->paths.ignore_case,
		.table_budget = table_budget,
	};

	if (!resources_choose(settings, &options.pool, &runner->error))
		return false;
	if (settings->progress == PROGRESS_ALWAYS ||
	    (settings->progress == PROGRESS_AUTO && !settings->quiet)) {
		runner->meter = meter_start(settings->progress);
		options.pool.watch = meter_watch;
		options.pool.watcher = &runner->meter;
	}
	if (!open_outputs(runner) ||
	    !profiler_start(&runner->profiler, settings, &options.pool, &runner->error))
		return false;
	runner->pipeline = pipeline_start(&options, &runner->error);
	if (runner->pipeline && settings->verbose)
		resources_print(pool_options(pipeline_pool(runner->pipeline)));
	return runner->pipeline != NULL;
}

void runner_report_unused(struct runner *runner)
{
	/* A config file's patterns have mostly done their work in the capture. */
	const string_list none = { 0 };
	const string_list *const excused =
		runner->command == FOR_CAPTURE ? &none : &runner->settings->from_config;

	path_rules_report_unused(runner->rules, excused, &runner->problems);
	filters_report_unused(&runner->filters, excused, &runner->problems);
}

bool runner_may_go_on(const struct runner *runner)
{
	const enum status status = messages_status(&runner->problems, &runner->policy);

	return status == STATUS_OK || (status == STATUS_BAD_INPUT && runner->settings->keep_going);
}

static bool has_lost_data(const problem_list *problems)
{
	for (size_t i = 0; i < problems->count; i++)
		if (problem_loses_data(problems->items[i].kind))
			return true;
	return false;
}

bool runner_no_data(struct runner *runner, const char *cause)
{
	const string_list *const operands = &runner->settings->operands;
	enum problem_kind kind = PROBLEM_NO_DATA;

	if (has_lost_data(&runner->problems)) {
		cause = "no sound input is left";
	} else if (path_rules_dropped_any(runner->rules)) {
		kind = PROBLEM_ALL_EXCLUDED;
		cause = "every source is excluded";
	}
	problems_add(&runner->problems, kind, operands->count == 1 ? operands->items[0] : "", 0,
		     "no coverage data: %s", cause);
	runner->lacks_data = runner->policy.severity[kind] == SEVERITY_ERROR;
	return !runner->lacks_data;
}

static bool write_tracefile(struct runner *runner, struct span head)
{
	const string_list *const comments = &runner->settings->comments;
	struct spool *const spool = pool_spool(pipeline_pool(runner->pipeline));
	const uint64_t start = spool_position(spool);

	buffer_add(&spool->pending, head);
	for (size_t i = 0; i < comments->count; i++)
		tracefile_write_comment(span_of(comments->items[i]), &spool->pending);
	return pipeline_emit(runner->pipeline,
			     &(struct emission){ .head = spool_since(spool, start) },
			     &runner->output, &runner->error);
}

bool runner_write(struct runner *runner, struct span head, const struct results *results)
{
	for (size_t i = 0; i < count_outputs(runner); i++)
		if (output_at(runner, i)->is_stream) /* it may be the same terminal */
			meter_clear(&runner->meter);
	runner->written =
		(!runner->writes || write_tracefile(runner, head)) &&
		reports_write(&runner->reports, runner->pipeline, results, &runner->error) &&
		profiler_add_sources(&runner->profiler, runner->pipeline, &runner->error) &&
		pool_finish(pipeline_pool(runner->pipeline), &runner->error) && !signal_received;
	for (size_t i = 0; runner->written && i < count_outputs(runner); i++)
		runner->written = output_commit(output_at(runner, i), &runner->error);
	return runner->written;
}

FILE *runner_results_stream(const struct runner *runner)
{
	for (size_t i = 0; i < count_outputs(runner); i++)
		if (output_at(runner, i)->is_standard)
			return stderr;
	return runner->profiler.output.is_standard ? stderr : stdout;
}

static void stop_workers(struct runner *runner)
{
	pipeline_stop(runner->pipeline);
	runner->pipeline = NULL;
	meter_clear(&runner->meter);
}

static enum status report_problems(struct runner *runner)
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
	if (status == STATUS_BAD_INPUT && runner->writes && !runner->written &&
	    !runner->settings->keep_going)
		message_print("note: nothing was written to %s%s", runner->output.name,
			      runner->lacks_data ? "" : "; --keep-going writes what is sound");
	return status;
}

enum status runner_report(struct runner *runner)
{
	return finish_profile(runner, report_problems(runner));
}

enum status runner_conclude(const struct runner *runner, const struct totals *totals,
			    const struct summary_rows *rows, enum status status)
{
	const struct settings *const settings = runner->settings;
	struct buffer text = { 0 };

	/* Totals are the result of `summary`, and so are not silenced, except by lcov's rules. */
	if (!settings->quiet || (runner->command == FOR_SUMMARY && !settings->persona))
		summary_write(totals, rows, &text);

	FILE *const stream = runner_results_stream(runner);

	fputs(buffer_string(&text), stream);
	buffer_free(&text);
	return thresholds_hold(settings, totals, stream) || status != STATUS_OK ? status
										: STATUS_GATE;
}

void runner_close(struct runner *runner)
{
	stop_workers(runner);
	output_close(&runner->output);
	reports_close(&runner->reports);
	problems_free(&runner->problems);
	path_rules_free(runner->rules);
	filters_free(&runner->filters);
	arena_free(&runner->arena);
	memory_set_handler(NULL, NULL);
}
