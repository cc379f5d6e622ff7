/* covfold summary: the totals of tracefiles. */
#include "input/tracefile/read.h"

static enum status run_summary(const struct settings *settings)
{
	struct reading reading;
	const bool done = reading_open(&reading, settings, FOR_SUMMARY) && reading_run(&reading);
	enum status status = driver_report(&reading.driver);

	if (done)
		status = driver_conclude(&reading.driver, &reading.totals, &reading.rows, status);
	reading_close(&reading);
	return status;
}

const struct command summary_command = {
	.name = "summary",
	.bit = FOR_SUMMARY,
	.operands = "TRACEFILE...",
	.summary = "print the totals of tracefiles",
	.description = "Print the totals of the tracefiles, added up.\n" TRACEFILE_HELP,
	.run = run_summary,
};
