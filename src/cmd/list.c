/* covfold list: the totals of each source in tracefiles. */
#include "report/list.h"

#include <stdio.h>

#include "input/tracefile/read.h"

struct listing {
	source_totals_list sources;
	struct arena paths;
};

static void add_source(void *visitor, const struct index_entry *entry)
{
	struct listing *const listing = visitor;

	*vector_push(&listing->sources) =
		(struct source_totals){ arena_copy(&listing->paths, entry->path), entry->totals };
}

static void make_table(struct reading *reading, struct buffer *table)
{
	const struct settings *const settings = reading->driver.settings;
	const struct list_options options = {
		.columns = reading->rows,
		.order = (enum list_order)settings->order,
		.by_directory = settings->by_directory || settings->depth > 0,
		.depth = settings->depth,
		.as_lcov = settings->persona != NULL,
		.width = settings->list_width,
		.long_percent = settings->list_long_percent,
	};
	struct listing listing = { 0 };

	if (pipeline_walk(reading->driver.pipeline, add_source, &listing, &reading->driver.error))
		list_write(&listing.sources, &options, table);
	vector_free(&listing.sources);
	arena_free(&listing.paths);
}

static enum status run_list(const struct settings *settings)
{
	struct reading reading;
	struct buffer table = { 0 };

	if (reading_open(&reading, settings, FOR_LIST) && reading_run(&reading))
		make_table(&reading, &table);

	const enum status status = driver_report(&reading.driver);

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
