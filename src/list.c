/* covfold list: the totals of each source in tracefiles. */
#include "report/list.h"

#include <stdio.h>

#include "reading.h"

static void make_table(const struct reading *reading, struct buffer *table)
{
	const struct settings *const settings = reading->runner.settings;
	const struct list_options options = {
		.columns = reading->rows,
		.order = (enum list_order)settings->order,
		.by_directory = settings->by_directory || settings->depth > 0,
		.depth = settings->depth,
	};
	source_totals_list sources = { 0 };

	pipeline_list(reading->runner.pipeline, &sources);
	list_write(&sources, &options, table);
	vector_free(&sources);
}

static enum status run_list(const struct settings *settings)
{
	struct reading reading;
	struct buffer table = { 0 };

	if (reading_run(&reading, settings, false))
		make_table(&reading, &table);

	const enum status status = runner_report(&reading.runner);

	if (table.size > 0)
		fwrite(table.data, 1, table.size, stdout);
	buffer_free(&table);
	reading_close(&reading);
	return status;
}

const struct command list_command = {
	.name = "list",
	.bit = FOR_LIST,
	.operands = "TRACEFILE...",
	.summary = "print the coverage of each source or directory",
	.description =
		"Print the coverage of each source in the tracefiles, added up.\n" TRACEFILE_HELP,
	.run = run_list,
};
