/* covfold capture: from a build to a tracefile. */
#include "cmd/commands.h"
#include "driver/messages.h"
#include "driver/outcome.h"
#include "input/gcov/read.h"
#include "report/formats.h"

/* Writes FILE.info for a unit with at most one counts file, unless none of its sources is wanted.
 */
static enum status capture_one(const struct invocation *all, const struct gcov_files *files,
			       const struct unit *unit)
{
	struct settings settings = *all->settings;
	struct buffer name = { 0 };
	struct invocation invocation;
	struct driver driver;
	struct error error;
	enum status status;

	buffer_printf(&name, "%s.info",
		      unit->counts_count ? unit->counts[0]->path : unit->notes->path);
	settings.output = buffer_string(&name);
	settings.workers = 1;
	settings.profile = settings.message_log = NULL;

	if (invocation_open(&invocation, all->command, &settings, &error)) {
		if (driver_open(&driver, &invocation) && driver_start(&driver)) {
			gcov_read_only(inputs_state(&driver.inputs, &gcov_input), files, unit);
			driver.allows_no_data = true;
			if (driver_read(&driver) && driver.results.totals.sources > 0)
				driver_write(&driver);
		}
		status = driver_end(&driver);
		driver_close(&driver);
	} else {
		status = message_fatal(&error);
	}
	status = invocation_close(&invocation, status);
	buffer_free(&name);
	return status;
}

/* Makes a unit of each counts file, and of each notes file that has none. */
static void split_units(struct plan *plan, unit_list *singles)
{
	for (const struct unit *unit = plan->units.items;
	     unit != plan->units.items + plan->units.count; unit++) {
		if (unit->counts_count == 0)
			*vector_push(singles) = *unit;
		for (size_t i = 0; i < unit->counts_count; i++)
			*vector_push(singles) =
				(struct unit){ unit->notes, &unit->counts[i], 1, unit->key, NULL };
	}
}

/* A tracefile beside each input. A bad input spoils only its own. */
static enum status capture_each(struct invocation *invocation)
{
	struct driver driver;
	struct gcov_files files = { 0 };
	unit_list singles = { 0 };

	if (driver_open(&driver, invocation) && driver_start(&driver) &&
	    gcov_files_scan(&files, &driver.inputs.context, &invocation->settings->operands,
			    &driver.error)) {
		gcov_files_pair(&files, &driver.inputs.context);
		if (files.plan.units.count > 0)
			split_units(&files.plan, &singles);
		else
			driver_no_data(&driver,
				       gcov_files_explain_empty(&files, invocation->settings));
	}

	enum status status = driver_end(&driver);

	driver_close(&driver);
	for (size_t i = 0; i < singles.count; i++) {
		if (status != STATUS_OK && status != STATUS_BAD_INPUT)
			break;
		status = (enum status)larger_of(status,
						capture_one(invocation, &files, &singles.items[i]));
	}
	vector_free(&singles);
	gcov_files_free(&files);
	return status;
}

static bool check_dialect(const struct settings *settings, struct error *error)
{
	if (!settings->conditions || settings->no_conditions || settings->dialect == UNCHOSEN ||
	    settings->dialect == DIALECT_FULL)
		return true;
	return fail_as(error, ERROR_USAGE,
		       "--mcdc-coverage needs --dialect full: the %s dialect has no MC/DC records",
		       dialect_names[settings->dialect]);
}

static enum status run_capture(struct invocation *invocation)
{
	const struct settings *const settings = invocation->settings;
	struct error error;

	if (!check_dialect(settings, &error))
		return message_fatal(&error);
	if (settings->conventions.output_per_input)
		return capture_each(invocation);

	struct driver driver;
	const bool done = driver_run(&driver, invocation);
	enum status status = driver_end(&driver);

	driver_print_audit(&driver, status);
	if (done)
		status = driver_conclude(&driver, !settings->quiet, status);
	driver_close(&driver);
	return status;
}

const struct command capture_command = {
	.name = "capture",
	.bit = FOR_CAPTURE,
	.operands = "PATH...",
	.summary = "read the coverage data of a build and write a tracefile",
	.description =
		"Read the .gcda and .gcno files in each PATH, a directory or one such file, and\n"
		"write an lcov tracefile. If there are none, read the programs and profiles of\n"
		"LLVM's source-based coverage. For example: covfold capture -o app.info build/",
	.usual = "output-file project branch-coverage exclude report",
	.takes = TAKES_BUILDS,
	.output = &tracefile_format,
	.run = run_capture,
};
