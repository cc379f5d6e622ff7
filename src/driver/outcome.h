/* The end of a run: its messages, its profile, the commit of its results, and its exit status. */
#ifndef COVFOLD_DRIVER_OUTCOME_H
#define COVFOLD_DRIVER_OUTCOME_H

#include "driver/driver.h"

/* However the run went: stops the workers, prints the problems and writes the profile. If all that
 * succeeds, it puts the results of driver_write() in place. Returns the exit status so far. */
enum status driver_end(struct driver *driver);

/* Prints what became of the input files, unless the run failed outright or is to be quiet. */
void driver_print_audit(const struct driver *driver, enum status status);

/* For a run that has a result: prints the totals if `prints_totals`, and holds them against the
 * thresholds. Returns the final status. */
enum status driver_conclude(const struct driver *driver, bool prints_totals, enum status status);

/* The coordinator's memory handler, for a struct driver. It ends the process. */
void driver_out_of_memory(void *context, size_t wanted);

#endif
