/* covfold list: the totals of each source. */
#include "report/list.h"

#include "cmd/commands.h"
#include "driver/outcome.h"

static bool make_table(struct driver *driver, struct buffer *table)
{
	const struct settings *const settings = driver->setup.settings;
	const struct list_options options = {
		.columns = driver->results.rows,
		.order = (enum list_order)settings->order,
		.by_directory = settings->by_directory || settings->depth > 0,
		.depth = settings->depth,
		.abbreviates = settings->conventions.list_abbreviates,
		.width = settings->conventions.list_width,
		.long_percent = settings->conventions.list_long_percent,
	};
	struct index_walk walk = pipeline_walk(driver->pipeline, &driver->error);
	source_totals_list sources = { 0 };
	struct arena paths = { 0 };

	for (const struct index_entry *entry; (entry = index_next(&walk));)
		*vector_push(&sources) =
			(struct source_totals){ arena_copy(&paths, entry->path), entry->totals };

	const bool ok = index_close(&walk);

	if (ok)
		list_write(&sources, &options, table);
	vector_free(&sources);
	arena_free(&paths);
	return ok;
}

static enum status run_list(struct invocation *invocation)
{
	struct driver driver;
	struct buffer table = { 0 };
	const bool done = driver_open(&driver, invocation) && driver_start(&driver) &&
			  driver_read(&driver) && make_table(&driver, &table) &&
			  driver_write(&driver);
	const enum status status = driver_end(&driver);

	if (done)
		fputs(buffer_string(&table), invocation_results_stream(invocation));
	buffer_free(&table);
	driver_close(&driver);
	return status;
}

const struct command list_command = {
	.name = "list",
	.bit = FOR_LIST,
	.operands = "INPUT...",
	.summary = "print the coverage of each source or directory",
	.description = "Print the coverage of each source in the inputs, added up.\n" INPUT_HELP,
	.usual = "sort by-directory exclude",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.run = run_list,
};
