/* covfold merge: from tracefiles to a tracefile. */
#include "reading.h"

static enum status run_merge(const struct settings *settings)
{
	struct reading reading;
	const bool done = reading_run(&reading, settings, true) &&
			  runner_write(&reading.runner, buffer_span(&reading.comments));
	enum status status = runner_report(&reading.runner);

	if (done)
		status = runner_conclude(&reading.runner, &reading.totals, &reading.rows, status);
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
