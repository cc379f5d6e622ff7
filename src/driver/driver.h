/* What every command that runs the pipeline shares: the output, the pool, progress, and the
 * rule for when problems stop the work.
 *
 * A command calls driver_open() and driver_start(), runs its passes, and asks driver_may_go_on()
 * between them. Any of these that returns false ends the work. driver_close() must always follow.
 */
#ifndef COVFOLD_DRIVER_DRIVER_H
#define COVFOLD_DRIVER_DRIVER_H

#include <stdio.h>

#include "cli/command.h"
#include "driver/problem_table.h"
#include "driver/profiler.h"
#include "driver/progress_bar.h"
#include "driver/reports.h"
#include "engine/pipeline.h"
#include "filter/finish.h"

struct driver {
	const struct settings *settings;
	enum command_bit command;
	struct arena arena;
	struct span working_directory;
	struct span checkout; /* the top of the git repository around it, or else the same */
	struct span root;     /* absolute; empty if none was given */
	struct path_rules *rules;
	struct filters filters;
	struct severities severities;
	problem_list problems;
	struct error error; /* for every call that can fail; its text is empty until one does */
	struct progress_bar progress_bar;
	struct profiler profiler;
	bool writes; /* a tracefile */
	struct output output;
	struct reports reports;
	bool written;
	bool lacks_data; /* and the user does not tolerate that */
	struct pipeline *pipeline;
};

/* Checks the settings that all commands share. */
bool driver_open(struct driver *driver, const struct settings *settings, enum command_bit command);

/* With the settings that all commands share. */
struct finisher driver_finisher(const struct driver *driver);

/* Opens the outputs, so that an unwritable one is known before the work, and starts the pool. */
bool driver_start(struct driver *driver, const struct pipeline_stages *stages,
		  const char *unit_noun, size_t table_budget);

/* Warns of the patterns that matched nothing. */
void driver_report_unused(struct driver *driver);

/* False if there have been errors, and the user did not ask to keep going. */
bool driver_may_go_on(const struct driver *driver);

/* Reports that there is no data, for `cause` unless lost or excluded data explains it better.
 * Returns true only if the user tolerates that: not even --keep-going replaces a file with nothing.
 */
bool driver_no_data(struct driver *driver, const char *cause);

/* Writes the tracefile, if there is to be one, with `head` and the user's comments, and the
 * reports. Puts them in place only when all are whole. */
bool driver_write(struct driver *driver, struct span head, const struct results *results);

/* Standard output, unless a file went there. */
FILE *driver_results_stream(const struct driver *driver);

/* Stops the workers, prints the problems and gives the exit status. */
enum status driver_report(struct driver *driver);

/* After driver_report(), with its `status`, if there is a result: prints the totals, and holds them
 * against the thresholds. Gives the final status. */
enum status driver_conclude(const struct driver *driver, const struct totals *totals,
			    const struct summary_rows *rows, enum status status);

void driver_close(struct driver *driver);

#endif
