/* The input format of gcov's data. A unit is a notes file with all of its counts files. */
#include "engine/pool/worker.h"
#include "engine/scan.h"
#include "gcov/audit.h"
#include "gcov/pairing.h"
#include "path/main_source.h"
#include "run/inputs.h"
#include "llvm/magic.h"

/* Most sources belong to a few neighbouring objects. Beyond this, a table's fresh pages and its
 * misses in the cache cost more than spilling does. */
#define TABLE_BUDGET (16 * MIB)

struct gcov_reading {
	struct inputs *inputs;

	/* The coordinator's */
	struct scan operands;
	struct scan build_directories;
	struct pairs pairs;
	bool found_units; /* in any shard */
	struct arena arena;

	struct unit_reader reader; /* each worker's own */
};

static bool claims(const char *path)
{
	return span_ends_with(span_of(path), SPAN(NOTES_SUFFIX)) ||
	       span_ends_with(span_of(path), SPAN(COUNTS_SUFFIX));
}

static bool scan_builds(struct gcov_reading *reading, const string_list *operands,
			struct error *error)
{
	static const char *const both[] = { NOTES_SUFFIX, COUNTS_SUFFIX, NULL };
	static const char *const notes_only[] = { NOTES_SUFFIX, NULL };
	static const char *const profiles[] = { RAW_SUFFIX, INDEXED_SUFFIX, NULL };
	struct pool *const pool = reading->inputs->pool;
	const struct search *const search = &reading->inputs->plan->search;
	const bool read_heads = search->build_directories.count > 0;
	const struct scan_rules for_operands = { .suffixes = both,
						 .recursive = search->is_recursive,
						 .follow_links = search->follows_links,
						 .read_heads = read_heads,
						 .noted = profiles };
	const struct scan_rules for_notes = { .suffixes = notes_only,
					      .recursive = true,
					      .follow_links = search->follows_links,
					      .read_heads = read_heads };

	return scan_run(&reading->operands, pool, operands, &for_operands, error) &&
	       scan_run(&reading->build_directories, pool, &search->build_directories, &for_notes,
			error);
}

static bool find(void *state, const string_list *operands, bool *found, struct error *error)
{
	struct gcov_reading *const reading = state;
	struct inputs *const inputs = reading->inputs;
	const struct search *const search = &inputs->plan->search;
	const struct scan *const scan = &reading->operands;
	const string_list *const links = search->only ? search->only->links : &scan->links;

	if (!search->only && !scan_builds(reading, operands, error))
		return false;
	for (size_t i = 0; i < links->count; i++)
		*vector_push(&inputs->links) = links->items[i];
	if (!search->only && scan->files.count == 0)
		return true;
	*found = true;

	/* One empty operand among others is most likely a slip. */
	for (size_t i = 0; search->data != DATA_ALL && i < scan->empty_roots.count; i++) {
		if (search->takes & TAKES_TRACEFILES)
			report_empty_input(inputs, scan->empty_roots.items[i]);
		else
			problems_add(inputs->problems, PROBLEM_PARTLY_EMPTY,
				     scan->empty_roots.items[i], 0, "no .gcda or .gcno files");
	}
	if (search->data == DATA_AUTO &&
	    (scan->noted > 0 || operands->count < inputs->operands.builds.count))
		problems_add(inputs->problems, PROBLEM_BOTH_INPUTS, "", 0,
			     "gcov's data was read, and not LLVM's beside it; "
			     "--data llvm or --data all takes that");
	return true;
}

/* A worker's look for the main source of a notes file. */
struct notes_peek {
	struct locator *locator;
	const char *path;
	const struct file_window *window;
	size_t names_seen;
	struct notes notes;
	struct arena arena;
};

/* Most notes name their main source in the first function, so the first read is small. */
enum { FIRST_READ = 4096 };

/* The file is read until the source that it is named after turns up. */
static size_t allowance(void *context)
{
	struct notes_peek *const peek = context;
	const span_list *const names = &peek->notes.files;

	for (; peek->names_seen < names->count; peek->names_seen++)
		if (is_named_after(span_of(peek->path), names->items[peek->names_seen]))
			return 0;
	return larger_of(FIRST_READ, (size_t)peek->window->position);
}

static bool find_main_source(struct worker *worker, void *context, struct span task,
			     struct error *error)
{
	struct notes_peek *const peek = context;
	const span_list *const names = &peek->notes.files;
	struct file_window window;
	struct error ignored_error;
	problem_list ignored = { 0 };
	struct span path = { 0 };

	(void)error;
	if (!file_window_open(&window, task.data, (struct file_state){ 0 }, &worker->scratch,
			      &ignored_error))
		return true;
	window.allowance = allowance;
	window.context = peek;
	peek->path = task.data;
	peek->window = &window;
	peek->names_seen = 0;
	arena_reset(&peek->arena);

	/* It fails where the file is cut short, and leaves the names up to there. */
	notes_read(&peek->notes, &window, &peek->arena, &ignored_error);
	file_window_close(&window, &ignored_error);

	const size_t main = main_source_of(span_of(task.data), names->items, names->count);

	if (main < names->count)
		locator_find(peek->locator,
			     &(struct object_sources){ task.data, peek->notes.directory,
						       &names->items[main], .count = 1 },
			     &path, &ignored);
	if (path.size > 0 && file_exists(path.data))
		worker_send(worker, path, SPAN(""));
	problems_free(&ignored);
	return true;
}

static void release_peek(void *context)
{
	struct notes_peek *const peek = context;

	locator_forget(peek->locator);
	notes_free(&peek->notes);
	arena_free(&peek->arena);
}

static bool survey_sources(void *state, const struct source_survey *survey, struct error *error)
{
	const struct gcov_reading *const reading = state;
	const file_list *const lists[] = { &reading->operands.files,
					   &reading->build_directories.files };
	struct notes_peek peek = { .locator = survey->locator };
	const struct pass pass = {
		.job = { .run = find_main_source,
			 .release = release_peek,
			 .context = &peek,
			 .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "objects",
		.tasks_are_files = true,
		.receive = survey->visit,
		.receiver = survey->visitor,
	};
	struct task_list tasks = { 0 };

	for (size_t list = 0; list < COUNT_OF(lists); list++) {
		for (size_t i = 0; i < lists[list]->count; i++) {
			const struct file_entry *const file = &lists[list]->items[i];

			if (is_notes_file(file) && !is_compiler_probe(file)) {
				buffer_add_string(&tasks.descriptions, file->path);
				tasks_end(&tasks, 0);
			}
		}
	}

	const bool ok =
		tasks.tasks.count == 0 || pool_run(reading->inputs->pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}

static const char *rewrite_notes_path(void *context, struct span path, struct arena *arena)
{
	const struct inputs *const inputs = context;

	return path_rules_substitute(inputs->plan->rules, &path, arena, inputs->problems)
		       ? path.data
		       : NULL;
}

static const char *name_test(void *inputs, const struct file_entry *counts)
{
	return test_of_file(inputs, counts);
}

static bool has_counts_file(const file_list *files)
{
	for (size_t i = 0; i < files->count; i++)
		if (!is_notes_file(&files->items[i]))
			return true;
	return false;
}

/* Counts without notes become problems. */
static void pair(struct gcov_reading *reading)
{
	struct inputs *const inputs = reading->inputs;
	const struct plan *const plan = inputs->plan;
	const enum pairing_scope scope = plan->reading.takes_idle_objects ? PAIR_ALL : PAIR_COUNTED;
	const struct pairing_request request = {
		.inputs = &reading->operands.files,
		.build_notes = &reading->build_directories.files,
		.working_directory = plan->places.working_directory,
		.scope = plan->search.skips_counts ? PAIR_INITIAL : scope,
		.rewrite = rewrite_notes_path,
		.test_of = plan->reading.test_per_directory ? name_test : NULL,
		.context = inputs,
	};

	pairs_find(&request, &reading->pairs, inputs->problems);

	/* --project takes the objects that never ran, so it has a result even before the tests. */
	if (plan->is_project && !plan->search.skips_counts && reading->pairs.never_run.count > 0 &&
	    !has_counts_file(&reading->operands.files))
		problems_add(inputs->problems, PROBLEM_NOTHING_RAN, "", 0,
			     "there are no .gcda files, so nothing has run; run the tests first");
}

static void add_unit(const struct unit *unit, struct task_list *units)
{
	unit_encode(unit, &units->descriptions);
	tasks_end_needing(units, unit_bytes(unit), unit_need(unit));
}

static bool cut_units(void *state, struct task_list *units, struct error *error)
{
	struct gcov_reading *const reading = state;
	const struct plan *const plan = reading->inputs->plan;
	const struct shard shard = plan->reading.shard;
	struct pairs *const pairs = &reading->pairs;

	(void)error;
	if (plan->search.only)
		add_unit(plan->search.only->unit, units);
	else
		pair(reading);
	reading->found_units = plan->search.only || pairs->units.count > 0;
	if (reading->found_units)
		note_build_data(reading->inputs);
	if (shard.count > 0)
		pairs_keep_shard(pairs, shard.index, shard.count);
	for (size_t i = 0; i < pairs->units.count; i++)
		add_unit(&pairs->units.items[i], units);
	return true;
}

void gcov_split(void *state, single_list *singles)
{
	struct gcov_reading *const reading = state;
	const unit_list *const units = &reading->pairs.units;

	pair(reading);
	for (size_t i = 0; i < units->count; i++) {
		const struct unit *const unit = &units->items[i];

		if (unit->counts_count == 0)
			*vector_push(singles) = (struct single_input){ unit->notes->path, unit,
								       &reading->inputs->links };
		for (size_t k = 0; k < unit->counts_count; k++) {
			struct unit *const single = arena_array(&reading->arena, struct unit, 1);

			*single =
				(struct unit){ unit->notes, &unit->counts[k], 1, unit->key, NULL };
			*vector_push(singles) =
				(struct single_input){ unit->counts[k]->path, single,
						       &reading->inputs->links };
		}
	}
}

static void locate(void *locator, const struct unit_sources *sources, struct span *paths,
		   problem_list *problems)
{
	locator_find(locator,
		     &(struct object_sources){ sources->notes, sources->directory, sources->names,
					       sources->spellings, sources->count,
					       sources->never_ran },
		     paths, problems);
}

static void read_unit(const struct stage *stage, struct span unit, struct fold *fold,
		      struct buffer *reply)
{
	struct gcov_reading *const reading = stage->context;
	const struct plan *const plan = reading->inputs->plan;

	(void)reply;
	reading->reader.options = (struct unit_options){
		.functions = plan->reading.of_builds.functions,
		.branches = plan->reading.of_builds.branches,
		.conditions = plan->reading.of_builds.conditions,
		.targets = plan->needs & NEEDS_TARGETS,
		.source_level = plan->filter_options.source_level,
		.unexecuted_blocks = plan->reading.unexecuted_blocks,
		.by_test = files_by_test(plan),
		.test = plan->reading.test,
		.locate = locate,
		.locate_context = plan->locator,
	};
	unit_fold(&reading->reader, unit, fold, stage->problems);
}

static void release(void *state)
{
	struct gcov_reading *const reading = state;

	locator_forget(reading->inputs->plan->locator);
	unit_reader_free(&reading->reader);
}

static const char *explain_empty(void *state)
{
	const struct gcov_reading *const reading = state;
	const struct plan *const plan = reading->inputs->plan;

	if (reading->found_units)
		return explain_empty_build(plan);
	if (reading->pairs.never_run.count > 0)
		return "there are .gcno files but no .gcda files, so nothing has run; "
		       "--all and --initial take such objects";
	return plan->search.skips_counts ? "no .gcno files were found"
					 : "no .gcda files were found";
}

static void audit_files(void *state, bool names_files, struct buffer *lines)
{
	const struct gcov_reading *const reading = state;
	struct audit audit = { 0 };
	struct buffer counts = { 0 };

	audit_take(&audit, &reading->pairs, reading->inputs->problems);
	for (enum fate fate = 0; fate < FATES; fate++) {
		const string_list *const paths = &audit.files[fate];
		const char *const name =
			fate == FATE_NEVER_RUN && reading->inputs->plan->search.skips_counts
				? "read without counts"
				: fate_name(fate);

		for (size_t i = 0; names_files && i < paths->count; i++)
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

static void free_state(void *state)
{
	struct gcov_reading *const reading = state;

	pairs_free(&reading->pairs);
	scan_free(&reading->operands);
	scan_free(&reading->build_directories);
	arena_free(&reading->arena);
}

const struct input_format gcov_input = {
	.data = DATA_GCOV,
	.state_size = sizeof(struct gcov_reading),
	.claims = claims,
	.find = find,
	.survey = survey_sources,
	.cut = cut_units,
	.fold = { .noun = "objects",
		  .table_budget = TABLE_BUDGET,
		  .read = read_unit,
		  .release = release,
		  .prefetch = unit_prefetch },
	.explain_empty = explain_empty,
	.audit = audit_files,
	.free = free_state,
};
