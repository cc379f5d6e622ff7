/* covfold merge: from tracefiles to a tracefile. */
#include "cmd/commands.h"
#include "driver/outcome.h"
#include "report/formats.h"

static enum status run_merge(struct invocation *invocation)
{
	struct driver driver;
	const bool done = driver_run(&driver, invocation);
	enum status status = driver_end(&driver);

	if (done)
		status = driver_conclude(&driver, !invocation->settings->quiet, status);
	driver_close(&driver);
	return status;
}

const struct command merge_command = {
	.name = "merge",
	.bit = FOR_MERGE,
	.operands = "TRACEFILE...",
	.summary = "add up, filter or convert tracefiles",
	.description =
		"Add up tracefiles into one: covfold merge -o all.info unit.info system.info\n" TRACEFILE_HELP,
	.usual = "output-file exclude root report",
	.takes = TAKES_TRACEFILES,
	.output = &tracefile_format,
	.run = run_merge,
};
