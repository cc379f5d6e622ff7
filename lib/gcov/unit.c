#include "gcov/unit.h"

#include <inttypes.h>

#include "gcov/branches.h"
#include "gcov/conditions.h"
#include "gcov/idle.h"
#include "gcov/optimisation.h"
#include "profile/trace.h"

/* Bytes of memory for a byte of notes. Templates, with their long names, take 3 or 4. Short C
 * functions with many lines and branches take the most. */
enum { NOTES_EXPANSION = 16 };

/* lcov's geninfo_unexecuted_blocks: a line record counts 0 if it has no branches and some ordinary
 * block that lists it did not run. Only the gcov of GCC 8 and later reports such blocks, and lcov
 * heeds them only from GCC 9 on. Everything lives in the object's arena. */
struct unexecuted {
	struct object *object;
	bool *has_branches; /* by record; NULL if the format marks no such lines */
};

/* Fails as object_prepare() does. */
static bool unexecuted_start(struct unexecuted *unexecuted, struct object *object,
			     struct error *error)
{
	const struct layout *const layout = &object->layout;

	*unexecuted = (struct unexecuted){ .object = object };
	if (!object->notes->format.unreached_by_line)
		return true;
	object_keep_tallies(object);
	for (uint32_t f = 0; f < object->notes->functions.count; f++)
		if (layout->functions[f].reported && !object_prepare(object, f, error))
			return false;
	unexecuted->has_branches = arena_zeroed(object->arena, bool, layout->record_count);
	for (uint32_t i = 0; i < layout->attachment_count; i++) {
		const struct attachment *const attachment = &layout->attachments[i];
		const struct graph *const graph =
			&object->functions[attachment->function].flow.graph;

		unexecuted->has_branches[attachment->record] |=
			graph->branches[attachment->block] > 0;
	}
	return true;
}

/* Call this between object_count() and object_add_latest(). */
static void unexecuted_apply(const struct unexecuted *unexecuted)
{
	struct object *const object = unexecuted->object;

	for (uint32_t i = 0; unexecuted->has_branches && i < object->touched_count; i++) {
		const uint32_t record = object->touched[i];

		if (!unexecuted->has_branches[record] &&
		    object->tallies[record].run < object->tallies[record].listed)
			object->records[record].latest = 0;
	}
}

/* One file of an encoded unit. */
struct unit_file {
	const char *path;
	struct file_state state;
	const char *test;
	struct file_slice slice; /* its path is empty if it is in no stream */
};

/* One unit on its way through the reader. */
struct unit_reading {
	struct unit_reader *reader;
	struct unit_file notes;
	problem_list *problems;
	struct error error;
	bool is_stopped; /* the run is ending */
	bool *wanted;    /* by file */
	struct object_target target;
	struct object_target test_target; /* for the hits of one test */
	struct function_counts *counts;   /* NULL if it never ran */
	bool has_several_counts;
	bool has_only_conditions;

	bool started; /* the rest is there */
	struct object object;
	struct branches branches;
	struct conditions conditions;
	struct unexecuted unexecuted;
	struct hits hits;
	bool is_folded; /* its records are in the table */
};

uint64_t unit_bytes(const struct unit *unit)
{
	uint64_t bytes = unit->notes->identity.state.size;

	for (size_t i = 0; i < unit->counts_count; i++)
		bytes += unit->counts[i]->identity.state.size;
	return bytes;
}

uint64_t unit_need(const struct unit *unit)
{
	uint64_t largest = 0;

	for (size_t i = 0; i < unit->counts_count; i++)
		largest = larger_of(largest, unit->counts[i]->identity.state.size);
	return NOTES_EXPANSION * smaller_of(unit->notes->identity.state.size, FILE_SIZE_LIMIT) +
	       smaller_of(largest, FILE_SIZE_LIMIT);
}

static void encode_file(const struct file_entry *file, const char *test, struct buffer *encoded)
{
	buffer_add_string(encoded, file->path);
	buffer_add_object(encoded, file->identity.state);
	buffer_add_string(encoded, test);
	buffer_add_string(encoded, file->slice ? file->slice->path : "");
	if (file->slice) {
		buffer_add_object(encoded, file->slice->offset);
		buffer_add_object(encoded, file->slice->state);
	}
}

static struct unit_file decode_file(struct cursor *encoded)
{
	struct unit_file file = { .path = cursor_string(encoded) };

	cursor_copy_object(encoded, file.state);
	file.test = cursor_string(encoded);
	file.slice.path = cursor_string(encoded);
	if (*file.slice.path) {
		cursor_copy_object(encoded, file.slice.offset);
		cursor_copy_object(encoded, file.slice.state);
	}
	return file;
}

void unit_encode(const struct unit *unit, struct buffer *encoded)
{
	encode_file(unit->notes, "", encoded);
	for (size_t i = 0; i < unit->counts_count; i++)
		encode_file(unit->counts[i], unit->tests ? unit->tests[i] : "", encoded);
}

void unit_prefetch(struct span encoded)
{
	for (struct cursor files = cursor_over(encoded); files.left > 0;)
		file_prefetch(decode_file(&files).path);
}

static bool read_notes(struct unit_reading *reading)
{
	struct unit_reader *const reader = reading->reader;
	const struct gcov_format *const format = &reader->notes.format;
	struct file_window window;

	if (!file_window_open(&window, reading->notes.path, reading->notes.state, &reader->bytes,
			      &reading->error))
		return false;
	trace_next(STEP_PARSE);

	const bool is_sound = notes_read(&reader->notes, &window, &reader->arena, &reading->error);

	trace_add(FIGURE_BYTES, window.position);
	if (!file_window_close(&window, &reading->error) || !is_sound)
		return false;
	trace_add(FIGURE_COMPILER, format->rules == RULES_LLVM ? COMPILER_CLANG : format->major);
	trace_add(FIGURE_FUNCTIONS, reader->notes.functions.count);
	if (reader->options.source_level)
		notes_reveal_coroutines(&reader->notes, &reader->arena);
	return true;
}

/* Returns false if the notes name sources and every one of them is left out. */
static bool locate_sources(struct unit_reading *reading, bool never_ran)
{
	struct unit_reader *const reader = reading->reader;
	const struct notes *const notes = &reader->notes;
	uint8_t *const origins = arena_zeroed(&reader->arena, uint8_t, notes->files.count);
	const struct unit_sources sources = { reading->notes.path,
					      notes->directory,
					      notes->files.items,
					      notes->files.count,
					      notes->spellings.items,
					      never_ran,
					      reading->notes.state.modified,
					      origins };
	struct span *const paths = arena_array(&reader->arena, struct span, sources.count);
	bool any = sources.count == 0;

	trace_next(STEP_LOCATE);
	reader->options.locate(reader->options.locate_context, &sources, paths, reading->problems);
	reading->wanted = arena_array(&reader->arena, bool, sources.count);
	for (size_t i = 0; i < sources.count; i++) {
		reading->wanted[i] = paths[i].size > 0;
		any |= reading->wanted[i];
		if (never_ran && origins[i] & ORIGIN_OUTDATED)
			origins[i] |= ORIGIN_SPARE;
	}
	if (reader->options.by_test && notes->format.rules != RULES_LLVM &&
	    optimisation_of(notes, &reader->arena) != PLAIN)
		for (size_t i = 0; i < sources.count; i++)
			origins[i] |= ORIGIN_OPTIMISED;
	reading->target.paths = paths;
	reading->target.origins = origins;
	reading->target.coverages = arena_zeroed(&reader->arena, struct coverage *, sources.count);
	reading->target.file_count = sources.count;
	if (reader->options.by_test) {
		reading->test_target = reading->target;
		reading->test_target.coverages =
			arena_array(&reader->arena, struct coverage *, sources.count);
	}
	return any;
}

/* With several counts files, a function may run in a later one. */
static bool skips_idle(const struct unit_reading *reading)
{
	const struct unit_options *const options = &reading->reader->options;

	return !reading->has_several_counts && !options->branches && !options->conditions &&
	       !options->source_level && !options->unexecuted_blocks && !options->by_test;
}

static void find_routes(const struct unit_reading *reading, enum routes_wanted wanted)
{
	const struct unit_options *const options = &reading->reader->options;

	if (options->routes || options->source_level)
		branches_find_routes(&reading->branches,
				     options->routes ? wanted : ROUTES_TO_DEAD_ENDS);
}

static bool start_object(struct unit_reading *reading, const bool *dropped)
{
	struct unit_reader *const reader = reading->reader;
	const struct layout_scope scope = {
		reading->wanted, dropped,
		skips_idle(reading) ? idle_find(&reader->notes, reading->counts, &reader->arena)
				    : NULL
	};

	reading->started = true;
	reading->is_folded = false;
	reading->object = object_start(&reader->notes, scope, &reader->arena);
	if (reader->options.conditions)
		reading->conditions = conditions_start(&reading->object);
	if (reader->options.unexecuted_blocks &&
	    !unexecuted_start(&reading->unexecuted, &reading->object, &reading->error))
		return false;
	if (reader->options.source_level &&
	    !cleanup_find_thrown_lines(&reading->object, &reading->error))
		return false;
	if (reader->options.branches &&
	    !branches_start(&reading->branches, &reading->object, reader->options.source_level,
			    &reading->error))
		return false;
	if (reader->options.by_test) {
		reading->hits = (struct hits){ .object = &reading->object };
		conditions_watch(&reading->conditions, &reading->hits);
		if (reader->options.branches) {
			find_routes(reading, ROUTES_OF_ALL);
			branches_watch(&reading->branches, &reading->hits);
		}
	}
	return true;
}

static void fold_object(struct unit_reading *reading)
{
	const struct unit_options *const options = &reading->reader->options;

	if (!reading->started || reading->is_folded)
		return;
	reading->is_folded = true;
	trace_next(STEP_FOLD);
	if (options->conditions)
		conditions_fold(&reading->conditions, &reading->target);
	if (reading->has_only_conditions)
		return;
	trace_add(FIGURE_LINES, reading->object.layout.record_count);
	object_fold_lines(&reading->object, &reading->target);
	if (skips_idle(reading))
		idle_fold_lines(&reading->object, &reading->target);
	if (options->functions)
		object_fold_functions(&reading->object, &reading->target);
	if (options->branches && !options->by_test)
		find_routes(reading, ROUTES_THAT_RAN);
	if (options->branches)
		branches_fold(&reading->branches, &reading->target);
}

static void end_object(struct unit_reading *reading)
{
	fold_object(reading);
	reading->started = false;
}

/* Returns false if the run is ending. */
static bool fold_test(struct unit_reading *reading, const char *test)
{
	const struct unit_reader *const reader = reading->reader;

	trace_next(STEP_FOLD);
	reading->test_target.test = span_of(test);
	object_target_forget(&reading->test_target);
	hits_move(&reading->hits, reader->options.functions, &reading->test_target,
		  &reading->target);
	fold_object(reading);
	return object_target_pause(&reading->target);
}

/* The functions that the format leaves out because the counts lack them; NULL if none. */
static const bool *dropped_functions(const struct unit_reading *reading)
{
	const struct notes *const notes = &reading->reader->notes;
	bool *dropped = NULL;

	for (size_t i = 0; notes->format.drops_uncounted && i < notes->functions.count; i++) {
		if (reading->counts[i].present)
			continue;
		if (!dropped)
			dropped =
				arena_zeroed(&reading->reader->arena, bool, notes->functions.count);
		dropped[i] = true;
	}
	return dropped;
}

static void report_negatives(const struct unit_reading *reading, const char *path)
{
	const struct negatives *const negatives = &reading->object.negatives;

	if (negatives->count > 0)
		problems_add(reading->problems, PROBLEM_NEGATIVE_COUNT, path, 0,
			     "%" PRIu64 " negative count%s, the first at %.*s:%" PRIu32,
			     negatives->count, plural(negatives->count),
			     SPAN_ARGS(reading->reader->notes.files.items[negatives->file]),
			     negatives->line);
}

static bool add_counts(struct unit_reading *reading, const struct unit_file *file)
{
	struct unit_reader *const reader = reading->reader;
	const bool *const dropped = dropped_functions(reading);

	/* Counts that drop functions have records of their own, and so an object of their own. */
	if (dropped)
		end_object(reading);
	trace_next(STEP_SOLVE);
	if (!reading->started && !start_object(reading, dropped))
		return false;
	if (!object_count(&reading->object, reading->counts, &reader->counter, &reading->error))
		return false;
	if (reader->options.unexecuted_blocks)
		unexecuted_apply(&reading->unexecuted);
	object_add_latest(&reading->object);
	if (reader->options.branches)
		branches_add_latest(&reading->branches);
	if (reader->options.conditions)
		conditions_add_counts(&reading->conditions, reading->counts);
	report_negatives(reading, file->path);
	if (reader->options.by_test)
		reading->is_stopped = !fold_test(reading, file->test);
	if (dropped)
		end_object(reading);
	return true;
}

/* Reports a bad counts file itself. Returns false only if the notes turn out to be bad. */
static bool read_counts(struct unit_reading *reading, struct cursor *counts_files)
{
	const struct unit_file file = decode_file(counts_files);
	const char *const path = *file.slice.path ? file.slice.path : file.path;
	struct unit_reader *const reader = reading->reader;
	struct error *const error = &reading->error;
	enum counts_result result = COUNTS_BAD;

	reading->has_several_counts |= counts_files->left > 0;
	trace_next(STEP_READ);
	if (*file.slice.path
		    ? file_read_slice(file.slice, file.state.size, &reader->bytes, error)
		    : counts_file_read(path, file.state, &reader->bytes, &reader->waited, error)) {
		trace_add(FIGURE_BYTES, reader->bytes.size);
		trace_next(STEP_PARSE);
		result = counts_read(&reader->notes, buffer_span(&reader->bytes), reading->counts,
				     error);
	}
	if (result == COUNTS_OF_CONDITIONS) {
		reading->has_only_conditions = true;
		problems_add(
			reading->problems, PROBLEM_NOTHING_RAN, "", 0,
			"some objects were built without -fprofile-arcs, so only their conditions are counted");
	}
	if (result != COUNTS_BAD)
		return result != COUNTS_NOTES_CUT && add_counts(reading, &file);

	if (*file.slice.path)
		problems_add(reading->problems, problem_of_error(error->kind), path, 0,
			     "in %s, which begins at byte %" PRIu64 " of the stream: %s", file.path,
			     file.slice.offset, error->text);
	else if (error->kind == ERROR_STALE)
		problems_add(reading->problems, problem_of_error(error->kind), path, 0, "%s, %s",
			     error->text, reading->notes.path);
	else
		problems_add(reading->problems, problem_of_error(error->kind), path, 0, "%s",
			     error->text);
	return true;
}

static bool run(struct unit_reading *reading, struct cursor *counts_files)
{
	struct unit_reader *const reader = reading->reader;

	if (!read_notes(reading))
		return false;
	if (!locate_sources(reading, counts_files->left == 0))
		return true;
	if (reader->notes.format.newer)
		problems_add(reading->problems, PROBLEM_NEWER_FORMAT, "", 0,
			     "some objects were built by GCC %" PRIu32 ".%" PRIu32,
			     reader->notes.format.major, reader->notes.format.minor);
	if (counts_files->left == 0) {
		trace_next(STEP_SOLVE);
		if (!start_object(reading, NULL))
			return false;
	}
	reading->counts =
		arena_array(&reader->arena, struct function_counts, reader->notes.functions.count);
	while (counts_files->left > 0 && !reading->is_stopped)
		if (!read_counts(reading, counts_files))
			return false;
	fold_object(reading);
	return true;
}

void unit_fold(struct unit_reader *reader, struct span encoded, struct fold *fold,
	       problem_list *problems)
{
	struct cursor files = cursor_over(encoded);
	struct unit_reading reading = {
		.reader = reader,
		.notes = decode_file(&files),
		.problems = problems,
		.target = { .fold = fold,
			    .test = reader->options.by_test ? SPAN("") : reader->options.test },
	};

	arena_reset(&reader->arena); /* the previous unit ends here, however it went */
	trace_begin(STEP_READ);
	if (!run(&reading, &files))
		problems_add(problems, problem_of_error(reading.error.kind), reading.notes.path, 0,
			     "%s", reading.error.text);
	trace_end();
}

void unit_reader_free(struct unit_reader *reader)
{
	arena_free(&reader->arena);
	buffer_free(&reader->bytes);
	notes_free(&reader->notes);
	line_counter_free(&reader->counter);
}
