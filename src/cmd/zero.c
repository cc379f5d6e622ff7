/* covfold zero: deletes counts files, so that the next run starts from nothing. */
#include <errno.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "driver/messages.h"
#include "driver/outcome.h"
#include "engine/scan.h"
#include "gcov/pairing.h"

/* A link is left alone: what it leads to may well be another tree's. */
static bool delete_files(const file_list *files, size_t *count, struct error *error)
{
	for (size_t i = 0; i < files->count; i++) {
		const char *const path = files->items[i].path;
		struct stat status;

		if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
			continue;
		if (unlink(path) != 0 && errno != ENOENT)
			return fail_system(error, "cannot delete %s", path);
		++*count;
	}
	return true;
}

static enum status run_zero(struct invocation *invocation)
{
	static const char *const suffixes[] = { COUNTS_SUFFIX, NULL };
	static const char *const with_da[] = { COUNTS_SUFFIX, ".da", NULL };
	const struct settings *const settings = invocation->settings;
	const struct scan_rules rules = {
		.suffixes = settings->conventions.zero_deletes_da ? with_da : suffixes,
		.recursive = !settings->no_recursion,
		.follow_links = settings->follow,
	};
	struct scan scan = { 0 };
	struct driver driver;
	size_t count = 0;
	const bool done = driver_open(&driver, invocation) && driver_start(&driver) &&
			  scan_run(&scan, pipeline_pool(driver.pipeline), &settings->operands,
				   &rules, &driver.error) &&
			  delete_files(&scan.files, &count, &driver.error);
	const enum status status = driver_end(&driver);

	if (done && !settings->quiet &&
	    (settings->verbose || !settings->conventions.hides_file_counts))
		message_print("deleted %zu counts file%s", count, plural(count));
	driver_close(&driver);
	scan_free(&scan);
	return status;
}

const struct command zero_command = {
	.name = "zero",
	.bit = FOR_ZERO,
	.operands = "PATH...",
	.summary = "delete .gcda files, to count from zero again",
	.description = "Delete the .gcda files in each PATH, a directory or one such file.",
	.run = run_zero,
};
