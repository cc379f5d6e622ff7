/* covfold merge: from tracefiles to a tracefile. */
#include "input/tracefile/read.h"

static enum status run_merge(const struct settings *settings)
{
	struct reading reading;
	const struct results results = { .totals = &reading.totals,
					 .rows = &reading.rows,
					 .rules = &settings->gate };
	const bool done = reading_open(&reading, settings, FOR_MERGE) && reading_run(&reading) &&
			  driver_write(&reading.driver, buffer_span(&reading.comments), &results);
	enum status status = driver_report(&reading.driver);

	if (done)
		status = driver_conclude(&reading.driver, &reading.totals, &reading.rows, status);
	reading_close(&reading);
	return status;
}

const struct command merge_command = {
	.name = "merge",
	.bit = FOR_MERGE,
	.operands = "TRACEFILE...",
	.summary = "add up, filter or convert tracefiles",
	.description =
		"Add up tracefiles into one: covfold merge -o all.info unit.info system.info\n" TRACEFILE_HELP,
	.run = run_merge,
};
