/* The one drive through the pipeline, which every command that reads coverage takes.
 *
 *     struct driver driver;
 *     const bool done = driver_run(&driver, invocation);
 *     enum status status = driver_end(&driver);    (outcome.h)
 *     ...print what the command shows of driver.results, if done...
 *     driver_close(&driver);
 *
 * A step returns false after an error, or after problems that the user does not tolerate. */
#ifndef COVFOLD_DRIVER_DRIVER_H
#define COVFOLD_DRIVER_DRIVER_H

#include "driver/invocation.h"
#include "driver/profiler.h"
#include "driver/progress_bar.h"
#include "driver/reducer.h"
#include "input/inputs.h"

/* It must not move. */
struct driver {
	struct invocation *invocation;
	struct setup setup;
	struct inputs inputs;
	struct gating gating;
	struct reducer reducer;

	struct pipeline *pipeline;
	struct progress_bar progress_bar;
	struct profiler profiler;

	problem_list problems;
	struct error error; /* for every call that can fail; its text is empty until one does */

	struct results results; /* after driver_read() */
	struct buffer fragment_comments;
	bool allows_no_data; /* set by a command, so that an empty result is no problem */
	bool lacks_data;     /* and the user does not tolerate that */
	bool has_written;    /* the results are ready to be committed */
};

/* The four steps below, in turn. */
bool driver_run(struct driver *driver, struct invocation *invocation);

/* Checks the settings, and prepares all that the workers need. */
bool driver_open(struct driver *driver, struct invocation *invocation);

/* Opens the outputs and starts the workers. */
bool driver_start(struct driver *driver);

/* Finds and reads the inputs, filters each source, and reaches the verdict if one is wanted. */
bool driver_read(struct driver *driver);

/* Writes the reports, and ends the workers. driver_end() puts the reports in place. */
bool driver_write(struct driver *driver);

/* Reports that there is no data, for `cause` unless lost or excluded data explains it better.
 * Returns true only if the user tolerates that: not even --keep-going replaces a file with nothing.
 */
bool driver_no_data(struct driver *driver, const char *cause);

void driver_close(struct driver *driver);

#endif
