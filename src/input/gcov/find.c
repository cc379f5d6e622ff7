#include "input/gcov/find.h"

#include "gcov/audit.h"
#include "llvm/magic.h"

/* The context of a pairing_request. */
struct pairer {
	const struct input_context *input;
	struct test_names *tests;
};

static const char *rewrite_notes_path(void *context, struct span path, struct arena *arena)
{
	const struct input_context *const input = ((const struct pairer *)context)->input;

	return path_rules_substitute(input->rules, &path, arena, input->problems) ? path.data
										  : NULL;
}

static const char *name_test(void *context, const struct file_entry *counts)
{
	const struct pairer *const pairer = context;

	return test_names_of(pairer->tests, pairer->input, counts);
}

static enum pairing_scope scope_of(const struct settings *settings)
{
	if (settings->initial)
		return PAIR_INITIAL;
	return settings->all ? PAIR_ALL : PAIR_COUNTED;
}

bool gcov_files_scan(struct gcov_files *files, const struct input_context *context,
		     const string_list *operands, struct error *error)
{
	static const char *const both[] = { NOTES_SUFFIX, COUNTS_SUFFIX, NULL };
	static const char *const notes_only[] = { NOTES_SUFFIX, NULL };
	static const char *const profiles[] = { RAW_SUFFIX, INDEXED_SUFFIX, NULL };
	const struct settings *const settings = context->settings;
	const string_list *const build_directories = &settings->places.build_directories;
	const bool read_heads = build_directories->count > 0;
	const struct scan_rules for_operands = { .suffixes = both,
						 .recursive = !settings->no_recursion,
						 .follow_links = settings->follow,
						 .read_heads = read_heads,
						 .noted = profiles };
	const struct scan_rules for_notes = { .suffixes = notes_only,
					      .recursive = true,
					      .follow_links = settings->follow,
					      .read_heads = read_heads };
	const struct scan *const scan = &files->operands;

	if (!scan_run(&files->operands, context->pool, operands, &for_operands, error) ||
	    !scan_run(&files->build_directories, context->pool, build_directories, &for_notes,
		      error))
		return false;

	/* One empty operand among others is most likely a slip. If all are, there is no data. */
	for (size_t i = 0;
	     settings->data != DATA_ALL && scan->files.count > 0 && i < scan->empty_roots.count;
	     i++) {
		if (context->takes & TAKES_TRACEFILES)
			report_empty_input(context, scan->empty_roots.items[i]);
		else
			problems_add(context->problems, PROBLEM_PARTLY_EMPTY,
				     scan->empty_roots.items[i], 0, "no .gcda or .gcno files");
	}
	return true;
}

/* --project takes the objects that never ran, so it has a result even before the tests. */
static bool is_project_without_counts(const struct gcov_files *files,
				      const struct settings *settings)
{
	const file_list *const found = &files->operands.files;

	if (!settings->project || settings->initial || files->plan.never_run.count == 0)
		return false;
	for (size_t i = 0; i < found->count; i++)
		if (!is_notes_file(&found->items[i]))
			return false;
	return true;
}

void gcov_files_pair(struct gcov_files *files, const struct input_context *context)
{
	struct pairer pairer = { context, &files->tests };
	const struct pairing_request request = {
		.inputs = &files->operands.files,
		.build_notes = &files->build_directories.files,
		.working_directory = context->working_directory,
		.scope = scope_of(context->settings),
		.rewrite = rewrite_notes_path,
		.test_of = context->settings->test_per_directory ? name_test : NULL,
		.context = &pairer,
	};

	pairing_plan(&request, &files->plan, context->problems);
	if (is_project_without_counts(files, context->settings))
		problems_add(context->problems, PROBLEM_NOTHING_RAN, "", 0,
			     "there are no .gcda files, so nothing has run; run the tests first");
}

void gcov_files_audit(const struct gcov_files *files, const struct input_context *context,
		      struct buffer *lines)
{
	const struct settings *const settings = context->settings;
	struct audit audit = { 0 };
	struct buffer counts = { 0 };

	audit_take(&audit, &files->plan, context->problems);
	for (enum fate fate = 0; fate < FATES; fate++) {
		const string_list *const paths = &audit.files[fate];
		const char *const name = fate == FATE_NEVER_RUN && settings->initial
						 ? "read without counts"
						 : fate_name(fate);

		for (size_t i = 0; settings->verbose && i < paths->count; i++)
			buffer_printf(lines, "%s: %s%c", name, paths->items[i], '\0');
		if (paths->count > 0)
			buffer_printf(&counts, "%s%zu %s", counts.size ? ", " : "", paths->count,
				      name);
	}
	if (counts.size > 0)
		buffer_printf(lines, "inputs: %s%c", buffer_string(&counts), '\0');
	buffer_free(&counts);
	audit_free(&audit);
}

const char *gcov_files_explain_empty(const struct gcov_files *files,
				     const struct settings *settings)
{
	if (files->plan.never_run.count > 0)
		return "there are .gcno files but no .gcda files, so nothing has run; "
		       "--all and --initial take such objects";
	return settings->initial ? "no .gcno files were found" : "no .gcda files were found";
}

void gcov_files_free(struct gcov_files *files)
{
	plan_free(&files->plan);
	test_names_free(&files->tests);
	scan_free(&files->operands);
	scan_free(&files->build_directories);
}
