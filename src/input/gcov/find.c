#include "input/gcov/find.h"

#include "driver/messages.h"
#include "gcov/audit.h"

struct rewriter {
	const struct path_rules *rules;
	problem_list *problems;
};

static const char *rewrite_notes_path(void *context, struct span path, struct arena *arena)
{
	const struct rewriter *const rewriter = context;

	return path_rules_substitute(rewriter->rules, &path, arena, rewriter->problems) ? path.data
											: NULL;
}

static enum pairing_scope scope_of(const struct settings *settings)
{
	if (settings->initial)
		return PAIR_INITIAL;
	return settings->all ? PAIR_ALL : PAIR_COUNTED;
}

static bool scan_all(struct inputs *inputs, struct driver *driver)
{
	static const char *const both[] = { NOTES_SUFFIX, COUNTS_SUFFIX, NULL };
	static const char *const notes_only[] = { NOTES_SUFFIX, NULL };
	const struct settings *const settings = driver->settings;
	const string_list *const build_directories = &settings->places.build_directories;
	const bool read_heads = build_directories->count > 0;
	const struct scan_rules for_operands = { both, NULL, !settings->no_recursion,
						 settings->follow, read_heads };
	const struct scan_rules for_notes = { notes_only, NULL, true, settings->follow,
					      read_heads };
	struct pool *const pool = pipeline_pool(driver->pipeline);

	return scan_run(&inputs->operands, pool, &settings->operands, &for_operands,
			&driver->error) &&
	       scan_run(&inputs->build_directories, pool, build_directories, &for_notes,
			&driver->error);
}

/* One empty operand among others is most likely a slip. If all are, there is no data at all. */
static void report_empty_operands(const struct inputs *inputs, struct driver *driver)
{
	const struct scan *const scan = &inputs->operands;

	for (size_t i = 0; scan->files.count > 0 && i < scan->empty_roots.count; i++)
		problems_add(&driver->problems, PROBLEM_PARTLY_EMPTY, scan->empty_roots.items[i], 0,
			     "no .gcda or .gcno files");
}

bool inputs_find(struct inputs *inputs, struct driver *driver)
{
	struct rewriter rewriter = { driver->rules, &driver->problems };
	const struct pairing_request request = {
		.inputs = &inputs->operands.files,
		.build_notes = &inputs->build_directories.files,

		.working_directory = driver->working_directory,
		.scope = scope_of(driver->settings),
		.rewrite = rewrite_notes_path,
		.rewrite_context = &rewriter,
	};

	if (!scan_all(inputs, driver))
		return false;
	report_empty_operands(inputs, driver);
	pairing_plan(&request, &inputs->plan, &driver->problems);
	return true;
}

void inputs_print_audit(const struct inputs *inputs, const struct driver *driver)
{
	const struct settings *const settings = driver->settings;
	struct audit audit = { 0 };
	struct buffer counts = { 0 };

	audit_take(&audit, &inputs->plan, &driver->problems);
	for (enum fate fate = 0; fate < FATES; fate++) {
		const string_list *const files = &audit.files[fate];
		const char *const name = fate == FATE_NEVER_RUN && settings->initial
						 ? "read without counts"
						 : fate_name(fate);

		for (size_t i = 0; settings->verbose && i < files->count; i++)
			message_print("%s: %s", name, files->items[i]);
		if (files->count > 0)
			buffer_printf(&counts, "%s%zu %s", counts.size ? ", " : "", files->count,
				      name);
	}
	if (counts.size > 0)
		message_print("inputs: %s", buffer_string(&counts));
	buffer_free(&counts);
	audit_free(&audit);
}

void inputs_free(struct inputs *inputs)
{
	plan_free(&inputs->plan);
	scan_free(&inputs->operands);
	scan_free(&inputs->build_directories);
}
