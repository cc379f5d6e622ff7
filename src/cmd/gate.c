/* covfold gate: holds the coverage against the rules, and gives a verdict. */
#include "cmd/commands.h"
#include "driver/outcome.h"
#include "gate/present.h"

static void print_verdict(const struct invocation *invocation, const struct verdict *verdict)
{
	FILE *const stream = invocation_results_stream(invocation);
	struct buffer text = { 0 };

	present_as_table(verdict, terminal_takes_colour(fileno(stream)),
			 invocation->settings->verbose > 0, &text);
	fputs(buffer_string(&text), stream);
	buffer_free(&text);
}

static enum status run_gate(struct invocation *invocation)
{
	struct driver driver;
	const bool done = driver_run(&driver, invocation);
	enum status status = driver_end(&driver);

	if (done)
		print_verdict(invocation, driver.results.verdict);
	if (status == STATUS_OK && !(done && driver.results.verdict->passed))
		status = STATUS_GATE;
	driver_close(&driver);
	return status;
}

const struct command gate_command = {
	.name = "gate",
	.bit = FOR_GATE,
	.operands = "INPUT...",
	.summary = "hold coverage against limits, a diff and a baseline",
	.description =
		"Hold the inputs, added up, against the rules in .covfold.yaml and those given\n"
		"here. For example: covfold gate --since main --fail-under-changed 90 app.info\n" INPUT_HELP,
	.usual = "since fail-under-changed baseline max-drop report",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.judges = true,
	.run = run_gate,
};
