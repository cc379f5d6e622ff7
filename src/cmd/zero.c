/* covfold zero: deletes counts files, so that the next run starts from nothing. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "driver/messages.h"
#include "driver/outcome.h"
#include "engine/scan.h"
#include "gcov/pairing.h"
#include "llvm/magic.h"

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

/* A raw profile can have any name. */
static bool is_raw_profile(int directory, const char *name, const struct file_entry *entry)
{
	(void)entry;
	return llvm_file_kind(directory, name) == LLVM_RAW;
}

static bool is_any_counts_file(int directory, const char *name, const struct file_entry *entry)
{
	return span_ends_with(span_of(name), SPAN(COUNTS_SUFFIX)) ||
	       is_raw_profile(directory, name, entry);
}

/* The scan lists a file that was named without asking rules->keeps. */
static void check_named(file_list *files, const struct scan_rules *rules, problem_list *problems)
{
	size_t kept = 0;

	for (size_t i = 0; i < files->count; i++) {
		const struct file_entry file = files->items[i];

		if (!file.named || !rules->keeps || rules->keeps(AT_FDCWD, file.path, &file))
			files->items[kept++] = file;
		else
			problems_add(problems, PROBLEM_UNREADABLE, file.path, 0,
				     "neither a directory nor a file of counts");
	}
	files->count = kept;
}

static enum status run_zero(struct invocation *invocation)
{
	static const char *const suffixes[] = { COUNTS_SUFFIX, NULL };
	static const char *const with_da[] = { COUNTS_SUFFIX, ".da", NULL };
	static const char *const raw_suffix[] = { RAW_SUFFIX, NULL };
	const struct settings *const settings = invocation->settings;
	struct scan_rules rules = {
		.suffixes = settings->conventions.zero_deletes_da ? with_da : suffixes,
		.noted = raw_suffix,
		.recursive = !settings->no_recursion,
		.follow_links = settings->follow,
	};
	struct scan scan = { 0 };
	struct driver driver;
	size_t count = 0;

	if (settings->data == DATA_LLVM || settings->data == DATA_ALL) {
		rules.pattern = "*";
		rules.keeps = settings->data == DATA_LLVM ? is_raw_profile : is_any_counts_file;
	}

	const bool has_scanned = driver_open(&driver, invocation) && driver_start(&driver) &&
				 scan_run(&scan, pipeline_pool(driver.pipeline),
					  &settings->operands, &rules, &driver.error);

	check_named(&scan.files, &rules, &driver.problems);
	if (scan.noted > 0 && settings->data == DATA_AUTO)
		problems_add(
			&driver.problems, PROBLEM_BOTH_INPUTS, "", 0,
			"left %zu raw profile%s of LLVM; --data llvm or --data all deletes those",
			scan.noted, plural(scan.noted));

	const bool done = has_scanned && delete_files(&scan.files, &count, &driver.error);
	const enum status status = driver_end(&driver);

	if (done && !settings->quiet &&
	    (settings->verbose || !settings->conventions.hides_file_counts))
		message_print("deleted %zu %s%s", count,
			      settings->data == DATA_LLVM ? "raw profile" : "counts file",
			      plural(count));
	driver_close(&driver);
	scan_free(&scan);
	return status;
}

const struct command zero_command = {
	.name = "zero",
	.bit = FOR_ZERO,
	.operands = "PATH...",
	.summary = "delete .gcda files, to count from zero again",
	.description =
		"Delete the .gcda files in each PATH, a directory or one such file. With --data,\n"
		"LLVM's raw profiles can be deleted too.",
	.run = run_zero,
};
