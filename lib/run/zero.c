/* Deletes counts files, so that the next run of the tests starts from nothing. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "engine/scan.h"
#include "gcov/pairing.h"
#include "run/run.h"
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

bool run_zero(struct run *run, size_t *count)
{
	static const char *const suffixes[] = { COUNTS_SUFFIX, NULL };
	static const char *const with_da[] = { COUNTS_SUFFIX, ".da", NULL };
	static const char *const raw_suffix[] = { RAW_SUFFIX, NULL };
	const struct search *const search = &run->plan->search;
	struct scan_rules rules = {
		.suffixes = search->knows_da_files ? with_da : suffixes,
		.noted = raw_suffix,
		.recursive = search->is_recursive,
		.follow_links = search->follows_links,
	};
	struct scan scan = { 0 };

	if (search->data == DATA_LLVM || search->data == DATA_ALL) {
		rules.pattern = "*";
		rules.keeps = search->data == DATA_LLVM ? is_raw_profile : is_any_counts_file;
	}

	bool ok = scan_run(&scan, run->inputs.pool, &search->operands, &rules, &run->error);

	check_named(&scan.files, &rules, &run->problems);
	if (scan.noted > 0 && search->data == DATA_AUTO)
		problems_add(
			&run->problems, PROBLEM_BOTH_INPUTS, "", 0,
			"left %zu raw profile%s of LLVM; --data llvm or --data all deletes those",
			scan.noted, plural(scan.noted));
	ok = ok && delete_files(&scan.files, count, &run->error);
	scan_free(&scan);
	return ok;
}
