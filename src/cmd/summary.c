/* covfold summary: the totals. */
#include "cmd/commands.h"
#include "driver/outcome.h"

static enum status run_summary(struct invocation *invocation)
{
	const struct settings *const settings = invocation->settings;
	const bool is_silent = settings->quiet && settings->conventions.quiet_hides_totals;
	struct driver driver;
	const bool done = driver_run(&driver, invocation);
	enum status status = driver_end(&driver);

	if (done)
		status = driver_conclude(&driver, !is_silent, status);
	driver_close(&driver);
	return status;
}

const struct command summary_command = {
	.name = "summary",
	.bit = FOR_SUMMARY,
	.operands = "INPUT...",
	.summary = "print the totals of a build or of tracefiles",
	.description = "Print the totals of the inputs, added up.\n" INPUT_HELP,
	.usual = "fail-under-lines exclude",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.run = run_summary,
};
