/* covfold html: the coverage as pages to browse. */
#include "cmd/commands.h"
#include "driver/messages.h"
#include "driver/outcome.h"
#include "report/formats.h"

/* Some hosts for pages take no more files than this. */
enum { MANY_PAGES = 20000 };

static void print_notes(const struct driver *driver)
{
	const struct settings *const settings = driver->invocation->settings;
	const struct output *const output = driver->invocation->main;

	if (!output->is_directory)
		return;
	message_print("the report is in %s%sindex.%s", output->name,
		      span_ends_with(span_of(output->name), SPAN("/")) ? "" : "/",
		      settings->html.extension ? settings->html.extension : "html");
	if (driver->results.totals.sources > MANY_PAGES && settings->html.pages == PAGES_ALL)
		message_print("note: for a host that limits files or bytes, see --pages");
}

static enum status run_html(struct invocation *invocation)
{
	const struct settings *const settings = invocation->settings;

	if (!invocation->main)
		return message_fatal(&(struct error){
			ERROR_USAGE,
			"name a directory with -o DIR, or one file with -o FILE.html" });

	if (settings->html.pages == PAGES_CHANGED && !settings->since && !settings->diff &&
	    settings->baseline.count == 0)
		return message_fatal(&(struct error){
			ERROR_USAGE, "--pages changed needs --since, --diff or --baseline" });

	struct driver driver;
	const bool done = driver_run(&driver, invocation);
	enum status status = driver_end(&driver);

	if (settings->verbose)
		driver_print_audit(&driver, status);
	if (done && status != STATUS_SYSTEM) {
		if (!settings->quiet)
			print_notes(&driver);
		status = driver_conclude(&driver, !settings->quiet, status);
	}
	driver_close(&driver);
	return status;
}

const struct command html_command = {
	.name = "html",
	.bit = FOR_HTML,
	.operands = "-o DIR|FILE.html INPUT...",
	.summary = "write a report to browse",
	.description =
		"Write a page for each source and directory. For example: covfold html -o report build/\n" INPUT_HELP,
	.usual = "output-directory since baseline exclude title",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.output = &html_format,
	.run = run_html,
};
