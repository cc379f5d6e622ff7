/* What every command that runs the pipeline shares: the output, the pool, progress, and the
 * rule for when problems stop the work.
 *
 * A command calls runner_open() and runner_start(), runs its passes, and asks runner_may_go_on()
 * between them. Any of these that gives false ends the work. runner_close() must always follow. */
#ifndef COVFOLD_SRC_RUNNER_H
#define COVFOLD_SRC_RUNNER_H

#include <stdio.h>

#include "command.h"
#include "engine/pipeline.h"
#include "filter/finish.h"
#include "meter.h"
#include "policy.h"
#include "profiler.h"
#include "reports.h"

struct runner {
	const struct settings *settings;
	enum command_bit command;
	struct arena arena;
	struct span working_directory;
	struct span checkout; /* the top of the git repository around it, or else the same */
	struct span root;     /* absolute; empty if none was given */
	struct path_rules *rules;
	struct filters filters;
	struct policy policy;
	problem_list problems;
	struct error error; /* for every call that can fail; its text is empty until one does */
	struct meter meter;
	struct profiler profiler;
	bool writes; /* a tracefile */
	struct output output;
	struct reports reports;
	bool written;
	bool lacks_data; /* and the user does not tolerate that */
	struct pipeline *pipeline;
};

/* Checks the settings that all commands share. */
bool runner_open(struct runner *runner, const struct settings *settings, enum command_bit command);

/* With the settings that all commands share. */
struct finisher runner_finisher(const struct runner *runner);

/* Opens the outputs, so that an unwritable one is known before the work, and starts the pool. */
bool runner_start(struct runner *runner, const struct pipeline_stages *stages,
		  const char *unit_noun, size_t table_budget);

/* Warns of the patterns that matched nothing. */
void runner_report_unused(struct runner *runner);

/* False if there have been errors, and the user did not ask to keep going. */
bool runner_may_go_on(const struct runner *runner);

/* Reports that there is no data, for `cause` unless lost or excluded data explains it better.
 * Gives true only if the user tolerates that: not even --keep-going replaces a file with nothing.
 */
bool runner_no_data(struct runner *runner, const char *cause);

/* Writes the tracefile, if there is to be one, with `head` and the user's comments, and the
 * reports. Puts them in place only when all are whole. */
bool runner_write(struct runner *runner, struct span head, const struct results *results);

/* Standard output, unless a file went there. */
FILE *runner_results_stream(const struct runner *runner);

/* Stops the workers, prints the problems and gives the exit status. */
enum status runner_report(struct runner *runner);

/* After runner_report(), with its `status`, if there is a result: prints the totals, and holds them
 * against the thresholds. Gives the final status. */
enum status runner_conclude(const struct runner *runner, const struct totals *totals,
			    const struct summary_rows *rows, enum status status);

void runner_close(struct runner *runner);

#endif
