/* covfold show: what was not covered, in the terminal. */
#include <inttypes.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "driver/messages.h"
#include "driver/outcome.h"
#include "model/rate.h"
#include "report/formats.h"

/* On standard error, so that standard output has only the findings. */
static void print_totals(const struct results *results)
{
	struct buffer line = { 0 };

	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(&results->totals, kind);

		if (ratio.found > 0)
			buffer_printf(&line, "%s%" PRIu64 " of %" PRIu64 " %s (%.1f%%)",
				      line.size > 0 ? ", " : "", ratio.hit, ratio.found,
				      kind_noun(kind, ratio.found), ratio_rate(ratio));
	}
	if (line.size > 0)
		message_print("covered: %s", buffer_string(&line));
	buffer_free(&line);
}

static void print_changes(const struct results *results)
{
	const struct delta_figures *const figures = &results->tally->all.delta;
	const struct ratio added = delta_added_lines(figures);
	const uint64_t *const lines = figures->categories[KIND_LINES];

	if (results->changes)
		message_print("changed lines: %" PRIu64 " run, %" PRIu64 " missed, %" PRIu64
			      " unmeasured",
			      added.hit, added.found - added.hit,
			      figures->accounts[ACCOUNT_UNMEASURED]);
	if (results->digest && results->tally->all.compared_sources == 0)
		message_print("the baseline has none of these sources");
	else if (results->digest)
		message_print("against the baseline: %" PRIu64 " %s lost coverage, and %" PRIu64
			      " gained it",
			      lines[CATEGORY_LBC], kind_noun(KIND_LINES, lines[CATEGORY_LBC]),
			      lines[CATEGORY_GBC]);
}

static enum status run_show(struct invocation *invocation)
{
	const struct settings *const settings = invocation->settings;
	struct driver driver;
	const bool is_open = driver_open(&driver, invocation);

	driver.reducer.context.show.in_colour =
		settings->colour == WHEN_ALWAYS ||
		(settings->colour == WHEN_AUTO && terminal_takes_colour(STDOUT_FILENO));

	const bool done =
		is_open && driver_start(&driver) && driver_read(&driver) && driver_write(&driver);
	const enum status status = driver_end(&driver);

	if (settings->verbose)
		driver_print_audit(&driver, status);
	if (done && !settings->quiet)
		print_totals(&driver.results);
	if (done && !settings->quiet && driver.results.tally)
		print_changes(&driver.results);
	driver_close(&driver);
	return status;
}

const struct command show_command = {
	.name = "show",
	.bit = FOR_SHOW,
	.operands = "INPUT...",
	.summary = "print the lines, functions and branches that were missed",
	.description =
		"Print what was not covered, one finding a line. For example: covfold show build/\n" INPUT_HELP,
	.usual = "context full since baseline exclude",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.output = &show_format,
	.run = run_show,
};
