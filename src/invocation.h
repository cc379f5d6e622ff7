/* One invocation of a command: the one way to start a run, to end it, and to tell how it went. */
#ifndef COVFOLD_INVOCATION_H
#define COVFOLD_INVOCATION_H

#include <stdio.h>

#include "cli/plan.h"
#include "run/run.h"
#include "ui/profiler.h"
#include "ui/progress_bar.h"

/* Set the first two or three, and zero the rest. It must not move. */
struct invocation {
	const struct command *command;
	const struct settings *settings;
	const struct single_input *only; /* as in struct planner */

	struct plan plan;
	struct outputs outputs;
	struct run run;
	struct progress_bar progress_bar;
	struct profiler profiler;
	bool has_written; /* the results are ready to be committed */
};

/* Opens the invocation, runs its command and closes it. */
enum status invoke(struct invocation *invocation);

/* Lists the outputs and opens the log. On failure it prints why. Close it even then. */
enum status invocation_open(struct invocation *invocation);

/* Returns `status`, or that of a failure to write the log. */
enum status invocation_close(struct invocation *invocation, enum status status);

/* Where to print totals and verdicts: standard output, unless a file goes there. */
FILE *invocation_results_stream(const struct invocation *invocation);

/* The `run` of every command that reads coverage: the steps below, and the reports between them. */
enum status invocation_report(struct invocation *invocation);

/* Opens the outputs and starts the workers. */
bool invocation_start(struct invocation *invocation);

/* Finds the inputs, and completes the plan. */
bool invocation_find_inputs(struct invocation *invocation);

/* However the run went: stops the workers, prints the problems and writes the profile. If all that
 * succeeds, it puts the results in place. Returns the exit status so far. */
enum status invocation_end(struct invocation *invocation);

/* Puts the results in place, unless the log could not be written. */
bool invocation_commit(struct invocation *invocation, struct error *error);

/* Whether to tell what was read, deleted and written. */
bool invocation_is_talkative(const struct invocation *invocation);

#endif
