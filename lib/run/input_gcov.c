/* The input format of gcov's data. A unit is a notes file with all of its counts files. */
#include "base/cursor.h"
#include "base/path.h"
#include "engine/scan.h"
#include "gcov/audit.h"
#include "gcov/stream.h"
#include "run/notes_passes.h"
#include "llvm/magic.h"
#include <errno.h>
#include <fcntl.h>

/* Most sources belong to a few neighbouring objects. Beyond this, a table's fresh pages and its
 * misses in the cache cost more than spilling does. */
#define TABLE_BUDGET (16 * MIB)

/* Bytes of the budget that each file of a build must have, if the spools are in memory. */
#define NEWS_PER_FILE (32 * KIB)

struct gcov_reading {
	struct inputs *inputs;

	/* The coordinator's */
	struct scan operands;
	struct scan build_directories;
	struct pairs pairs;
	struct name_index index;
	bool found_units; /* in any shard */
	struct arena arena;

	/* Each worker's own */
	struct unit_reader reader;
	struct buffer *news; /* for the index; NULL if that has the current unit */
};

static bool claims(const char *path)
{
	return span_ends_with(span_of(path), SPAN(NOTES_SUFFIX)) ||
	       span_ends_with(span_of(path), SPAN(COUNTS_SUFFIX)) || is_stream_file(path);
}

static void add_stream(struct gcov_reading *reading, const char *path)
{
	struct file_entry whole = { .path = path };
	FILE *const input =
		file_examine(AT_FDCWD, path, &whole) == FILE_OTHER ? fopen(path, "re") : NULL;
	struct error error;

	if (!input)
		problems_add(reading->inputs->problems, PROBLEM_UNREADABLE, path, 0, "%s",
			     strerror(errno));
	else if (!stream_split(input, &whole, &reading->operands.files, &reading->arena, &error))
		problems_add(reading->inputs->problems, problem_of_error(error.kind), path, 0, "%s",
			     error.text);
	if (input)
		fclose(input);
}

static bool scan_builds(struct gcov_reading *reading, const string_list *operands,
			struct error *error)
{
	static const char *const both[] = { NOTES_SUFFIX, COUNTS_SUFFIX, NULL };
	static const char *const notes_only[] = { NOTES_SUFFIX, NULL };
	static const char *const profiles[] = { RAW_SUFFIX, INDEXED_SUFFIX, PACKED_SUFFIXES, NULL };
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
	string_list others = { 0 };
	string_list streams = { 0 };

	for (size_t i = 0; i < operands->count; i++) {
		string_list *const list = is_stream_file(operands->items[i]) ? &streams : &others;

		*vector_push(list) = operands->items[i];
	}

	const bool ok = scan_run(&reading->operands, pool, &others, &for_operands, error) &&
			scan_run(&reading->build_directories, pool, &search->build_directories,
				 &for_notes, error);

	for (size_t i = 0; i < streams.count; i++)
		add_stream(reading, streams.items[i]);
	vector_free(&others);
	vector_free(&streams);
	return ok;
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
	if (!search->only && scan->files.count == 0 &&
	    !(search->carried && reading->build_directories.files.count > 0))
		return true;
	*found = true;

	/* One empty operand among others is most likely a slip. */
	for (size_t i = 0; search->data != DATA_ALL && !search->carried && scan->noted == 0 &&
			   i < scan->empty_roots.count;
	     i++) {
		if (search->takes & TAKES_TRACEFILES)
			report_empty_input(inputs, scan->empty_roots.items[i]);
		else
			problems_add(inputs->problems, PROBLEM_PARTLY_EMPTY,
				     scan->empty_roots.items[i], 0, "no .gcda or .gcno files");
	}
	inputs->has_other_data = scan->noted > 0 || operands->count < inputs->operands.builds.count;
	return true;
}

static void open_index(struct gcov_reading *reading)
{
	const struct inputs *const inputs = reading->inputs;
	const struct search *const search = &inputs->plan->search;
	const string_list *const lists[] = { &inputs->operands.builds, &search->build_directories };
	const struct budget *const budget = &inputs->plan->pool.budget;
	struct buffer builds = { 0 };

	/* What the workers tell of each object passes through their spools. */
	if (!search->cache_directory || reading->index.path ||
	    (budget->spools_in_memory &&
	     reading->operands.files.count * NEWS_PER_FILE > budget->total))
		return;
	for (size_t list = 0; list < COUNT_OF(lists); list++)
		for (size_t i = 0; i < lists[list]->count; i++)
			buffer_printf(&builds, "%.*s%c",
				      SPAN_ARGS(path_resolve(&reading->arena,
							     inputs->plan->places.working_directory,
							     span_of(lists[list]->items[i]))),
				      '\0');
	name_index_open(&reading->index, search->cache_directory, buffer_span(&builds));
	buffer_free(&builds);
}

static bool survey_sources(void *state, const struct source_survey *survey, struct error *error)
{
	struct gcov_reading *const reading = state;
	const file_list *const lists[] = { &reading->operands.files,
					   &reading->build_directories.files };
	notes_list notes = { 0 };

	for (size_t list = 0; list < COUNT_OF(lists); list++)
		for (size_t i = 0; i < lists[list]->count; i++)
			if (is_notes_file(&lists[list]->items[i]) &&
			    !is_compiler_probe(&lists[list]->items[i]))
				*vector_push(&notes) = &lists[list]->items[i];
	open_index(reading);

	const bool ok = notes_survey(&notes, &reading->index, survey, reading->inputs->pool, error);

	vector_free(&notes);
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
	if (plan->is_project && !plan->search.skips_counts && !plan->search.carried_data &&
	    reading->pairs.never_run.count > 0 && !has_counts_file(&reading->operands.files))
		problems_add(inputs->problems, PROBLEM_NOTHING_RAN, "", 0,
			     "there are no .gcda files, so nothing has run; run the tests first");
}

/* The description ends in the coordinator's entry of the notes, if the index lacks them. */
static void add_unit(const struct gcov_reading *reading, const struct unit *unit,
		     struct task_list *units)
{
	const struct file_entry *const unknown =
		reading->index.path && !name_index_has(&reading->index, unit->notes) ? unit->notes
										     : NULL;

	unit_encode(unit, &units->descriptions);
	buffer_add_object(&units->descriptions, unknown);
	tasks_end_needing(units, unit_bytes(unit), unit_need(unit));
}

static struct span unit_of_task(struct span task)
{
	return span_first(task, task.size - sizeof(const struct file_entry *));
}

static bool cut_units(void *state, struct task_list *units, struct error *error)
{
	struct gcov_reading *const reading = state;
	const struct plan *const plan = reading->inputs->plan;
	const struct shard shard = plan->reading.shard;
	struct pairs *const pairs = &reading->pairs;

	if (plan->search.only)
		add_unit(reading, plan->search.only->unit, units);
	else
		pair(reading);
	reading->found_units = plan->search.only || pairs->units.count > 0;
	if (reading->found_units)
		note_build_data(reading->inputs);
	if (shard.count > 0)
		pairs_keep_shard(pairs, shard.index, shard.count);

	const bool wants_few =
		inputs_are_narrowed(reading->inputs) || plan->path_options.includes.count > 0;
	bool *const is_idle = arena_zeroed(&reading->arena, bool, pairs->units.count);

	if (wants_few)
		open_index(reading);
	if (wants_few && !notes_sift(&pairs->units, &reading->index, plan->locator, is_idle,
				     reading->inputs->pool, error))
		return false;
	for (size_t i = 0; i < pairs->units.count; i++) {
		const struct unit *const unit = &pairs->units.items[i];

		/* Linking takes longer than a tick of the clock. */
		build_times_add(&reading->inputs->times, unit->notes,
				unit->counts_count ? unit->counts[0]->identity.state.modified - 1
						   : 0);
		if (!is_idle[i])
			add_unit(reading, unit, units);
	}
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

static void locate(void *state, const struct unit_sources *sources, struct span *paths,
		   problem_list *problems)
{
	const struct gcov_reading *const reading = state;

	if (reading->news)
		unit_sources_encode(sources, reading->news);
	locate_unit_sources(reading->inputs->plan->locator, sources, paths, problems);
}

/* A reply is the end of the description, and the unit's sources if its notes are sound. */
static void read_unit(const struct stage *stage, struct span task, struct fold *fold,
		      struct buffer *reply)
{
	struct gcov_reading *const reading = stage->context;
	const struct plan *const plan = reading->inputs->plan;
	const struct span unit = unit_of_task(task);
	const struct file_entry *unknown;

	memcpy(&unknown, task.data + unit.size, sizeof(unknown));
	reading->news = unknown ? reply : NULL;
	if (unknown)
		buffer_add_object(reply, unknown);
	reading->reader.options = (struct unit_options){
		.functions = plan->reading.of_builds.functions,
		.branches = plan->reading.of_builds.branches,
		.conditions = plan->reading.of_builds.conditions,
		.routes = plan->needs & NEEDS_ROUTES,
		.source_level = plan->filter_options.source_level,
		.unexecuted_blocks = plan->reading.unexecuted_blocks,
		.by_test = files_by_test(plan),
		.test = plan->reading.test,
		.locate = locate,
		.locate_context = reading,
	};
	unit_fold(&reading->reader, unit, fold, stage->problems);
}

static void receive_news(void *state, struct span reply)
{
	struct gcov_reading *const reading = state;
	const struct file_entry *notes;

	memcpy(&notes, reply.data, sizeof(notes));
	if (reply.size > sizeof(notes))
		name_index_add(&reading->index, notes, span_after(reply, sizeof(notes)));
}

static void prefetch(struct span task)
{
	unit_prefetch(unit_of_task(task));
}

static void save_index(void *state)
{
	struct gcov_reading *const reading = state;
	const file_list *const lists[] = { &reading->operands.files,
					   &reading->build_directories.files };

	name_index_save(&reading->index, lists, COUNT_OF(lists));
	name_index_free(&reading->index);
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
	name_index_free(&reading->index);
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
		  .receive = receive_news,
		  .prefetch = prefetch },
	.conclude = save_index,
	.explain_empty = explain_empty,
	.audit = audit_files,
	.free = free_state,
};
