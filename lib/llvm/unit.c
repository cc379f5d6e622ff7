#include "llvm/unit.h"

#include <inttypes.h>

#include "base/hash.h"
#include "profile/trace.h"
#include "llvm/indexed.h"

enum { FUNCTIONS_BETWEEN_PAUSES = 256 };

/* A description has the first module's path, this, the modules, and then the profiles. */
struct unit_header {
	struct name_slice slice;
	uint64_t module_count;
	uint64_t is_indexed;
};

static void encode_profile(const struct found_profile *profile, struct buffer *out)
{
	buffer_add_string(out, profile->file->path);
	buffer_add_object(out, profile->file->identity.state);
	buffer_add_object(out, profile->offset);
	buffer_add_string(out, profile->test);
}

void llvm_unit_encode(const struct llvm_unit *unit, struct buffer *out)
{
	const struct unit_header header = { unit->slice, unit->module_count,
					    unit->profile_count > 0 && unit->profiles->is_indexed };

	buffer_add_string(out, unit->modules[0]->file->path);
	buffer_add_object(out, header);
	for (size_t i = 0; i < unit->module_count; i++) {
		buffer_add_string(out, unit->modules[i]->file->path);
		buffer_add_object(out, unit->modules[i]->file->identity.state);
		buffer_add_object(out, unit->modules[i]->module);
	}
	for (size_t i = 0; i < unit->profile_count; i++)
		encode_profile(&unit->profiles[i], out);
}

struct named_profile {
	const char *path;
	struct file_state state;
	uint64_t offset;
	const char *test;
};

static struct named_profile decode_profile(struct cursor *cursor)
{
	struct named_profile profile = { .path = cursor_string(cursor) };

	cursor_copy_object(cursor, profile.state);
	cursor_copy_object(cursor, profile.offset);
	profile.test = cursor_string(cursor);
	return profile;
}

struct reading {
	struct llvm_reader *reader;
	struct name_slice slice;
	struct region_target target;
	problem_list *problems;
	bool is_stopped; /* the run is ending */

	const struct count_table *counts; /* NULL if nothing ran */
	bool shares_counts;               /* the modules do */
	struct table claims;              /* then: the functions that have been used */
	struct table homes;               /* likewise: struct home, by name and control flow */

	/* The current module */
	struct module_file place;
	struct module module;
	struct binary file;
	bool is_loaded;
	bool has_failed;
	struct error error;
};

/* Returns false if an earlier module has the same function. */
static bool claim(struct reading *reading, const struct mapped_function *function)
{
	const struct mapping *const mapping = &reading->reader->mapping;
	uint64_t key = hash_combine(function->name_hash, function->flow_hash);

	key = hash_combine(key, function->is_placeholder);
	for (size_t i = 0; i < mapping->views.count; i++)
		key = hash_combine(
			key, function->table->sources[mapping->views.items[i].file]->path_hash);

	void **const place =
		table_enter(&reading->claims, &reading->reader->arena, key, NULL, NULL);
	const bool is_first = !*place;

	*place = reading;
	return is_first;
}

/* The source that defines a function. An indexed profile has one set of counts for all namesakes.
 */
struct home {
	uint64_t path_hash;
	bool has_rival;
};

static uint64_t home_key(const struct mapped_function *function)
{
	return hash_combine(function->name_hash, function->flow_hash);
}

/* A mapping begins with the number of its files, and the first is the function's own. They
 * are numbered from 1. */
static void note_home(struct reading *reading, const struct mapped_function *function)
{
	struct cursor mapping = cursor_over(function->mapping);
	const uint64_t file =
		cursor_leb128(&mapping) > 0 ? cursor_leb128(&mapping) - 1 : UINT64_MAX;
	const uint64_t path_hash = file < function->table->count
					   ? function->table->sources[file]->path_hash
					   : hash_bytes(SPAN(""));
	void **const place = table_enter(&reading->homes, &reading->reader->arena,
					 home_key(function), NULL, NULL);

	if (!*place) {
		*place = arena_zeroed(&reading->reader->arena, struct home, 1);
		((struct home *)*place)->path_hash = path_hash;
	}
	((struct home *)*place)->has_rival |= ((struct home *)*place)->path_hash != path_hash;
}

static bool has_run(const struct profile_counts *counts)
{
	for (uint32_t i = 0; i < counts->counter_count; i++)
		if (counts->counters[i] > 0)
			return true;
	return false;
}

static void report_damage(const struct reading *reading, const struct mapped_function *function,
			  const char *fault)
{
	const struct span *const name =
		names_find(&reading->reader->contents.names, function->name_hash);

	problems_add(
		reading->problems, PROBLEM_LLVM_DAMAGED, reading->place.path, 0,
		"in the mapping of the function %.*s%sat byte %" PRIu64
		", %s; if a rebuild does not help, clang wrote it so, and --exclude %s leaves it out",
		SPAN_ARGS(name ? span_first(*name, 200) : SPAN("")), name ? " " : "",
		function->offset, fault,
		function->table->count > 0 ? function->table->sources[0]->path.data : "");
}

/* Which records of a function are added. With tests apart, each function comes once as a shape, at
 * 0, and then with its hits for each test. */
enum portion { PORTION_ALL, PORTION_SHAPE, PORTION_HITS };

/* Decodes the mapping. Returns false, perhaps with a problem, if the function is to be left out. */
static bool prepare_function(struct reading *reading, const struct mapped_function *function,
			     const struct span *name, enum count_match match,
			     uint32_t counter_count)
{
	struct mapping *const mapping = &reading->reader->mapping;
	const char *const fault = mapping_read(mapping, function->mapping, function->table->count);

	if (fault || !name) {
		report_damage(reading, function, fault ? fault : "the name is missing");
		return false;
	}
	if (match == COUNTS_OF_ANOTHER ||
	    (match == COUNTS_FOUND && mapping->counter_count > counter_count)) {
		problems_add(reading->problems, PROBLEM_FUNCTION_HASH, reading->place.path, 0,
			     "%.*s", SPAN_ARGS(span_first(*name, 200)));
		return false;
	}
	return true;
}

static uint64_t replay_key(const struct mapped_function *function)
{
	return hash_combine(hash_combine(hash_bytes(function->mapping), function->name_hash),
			    function->table->paths_hash + function->is_placeholder);
}

static void fold_function(struct reading *reading, const struct mapped_function *function,
			  enum portion portion)
{
	struct llvm_reader *const reader = reading->reader;
	struct region_target *const target = &reading->target;
	struct profile_counts counts = { 0 };
	const enum count_match match =
		reading->counts ? count_table_find(reading->counts, function->name_hash,
						   function->flow_hash, &reader->scratch, &counts)
				: COUNTS_ABSENT;
	const bool ran = portion != PORTION_SHAPE && has_run(&counts);
	const struct home *const home = table_find(&reading->homes, home_key(function), NULL, NULL);

	if (home && home->has_rival && has_run(&counts)) {
		const struct span *const name =
			names_find(&reader->contents.names, function->name_hash);

		problems_add(reading->problems, PROBLEM_SHARED_COUNTS, reading->place.path, 0,
			     "%.*s", SPAN_ARGS(name ? span_first(*name, 200) : SPAN("")));
		return;
	}
	if ((function->is_placeholder && match != COUNTS_ABSENT) ||
	    (portion == PORTION_HITS && !ran))
		return;

	const bool may_replay = portion == PORTION_ALL && !reading->shares_counts;
	const uint64_t key = may_replay ? replay_key(function) : 0;
	bool is_repeat = false;
	struct replay *const replay =
		may_replay ? replay_find(target->fold, key, &is_repeat) : NULL;

	if (replay &&
	    (match == COUNTS_ABSENT ||
	     (match == COUNTS_FOUND && replay->mapping.counter_count <= counts.counter_count))) {
		if (ran)
			replay_add(replay, counts.counters);
		return;
	}

	const struct span *const name = names_find(&reader->contents.names, function->name_hash);
	struct bitmap bitmap = { counts.bitmap, .is_of_llvm_18 = reading->counts &&
								 reading->counts->is_of_llvm_18 };

	if (!prepare_function(reading, function, name, match, counts.counter_count) ||
	    (reading->shares_counts && portion != PORTION_SHAPE && !claim(reading, function)))
		return;
	reader->additions.count = 0;
	target->additions = is_repeat && !(target->conditions && reader->mapping.has_decisions)
				    ? &reader->additions
				    : NULL;
	mapping_evaluate(&reader->mapping, ran ? counts.counters : NULL);
	if (!function_fold(target, function, *name, &reader->mapping, ran ? &bitmap : NULL,
			   &reader->scratch))
		report_damage(reading, function,
			      "a decision does not fit its conditions or bitmap");
	if (target->additions)
		replay_keep(target->fold, key, &reader->mapping, target->additions);
}

static void fold_functions(struct reading *reading, struct span test, enum portion portion)
{
	const struct contents *const contents = &reading->reader->contents;
	struct region_target *const target = &reading->target;

	trace_next(STEP_FOLD);
	target->test = test;
	target->only_hits = portion == PORTION_HITS;
	for (size_t i = 0; i < contents->functions.count && !reading->is_stopped; i++) {
		if (i % FUNCTIONS_BETWEEN_PAUSES == 0) {
			arena_reset(&reading->reader->scratch);
			reading->is_stopped = !fold_pause(target->fold);
			target->epoch++;
		}
		if (contents->functions.items[i]->table->is_wanted)
			fold_function(reading, contents->functions.items[i], portion);
	}
}

/* Adds the current module under the current counts. Its contents are read only now, as they are of
 * no use if every profile is bad. */
static void fold_counts(struct reading *reading, const char *test)
{
	struct llvm_reader *const reader = reading->reader;

	if (!reading->is_loaded) {
		reading->is_loaded = true;
		reading->has_failed = !contents_read(
			&reader->contents, &reading->place, &reading->module, &reading->file,
			reading->slice, &reader->window, reading->problems, &reading->error);
		if (reading->has_failed)
			return;
		trace_add(FIGURE_FUNCTIONS, reader->contents.functions.count);
		if (reader->by_test)
			fold_functions(reading, SPAN(""), PORTION_SHAPE);
	}
	if (!reader->by_test)
		fold_functions(reading, reader->options.test, PORTION_ALL);
	else if (reading->counts)
		fold_functions(reading, span_of(test), PORTION_HITS);
}

static bool close_file(const struct reading *reading, const char *path, struct binary *file,
		       bool ok, struct error *error)
{
	trace_add(FIGURE_BYTES, file->bytes_read);
	if (binary_close(file, ok, error))
		return true;
	llvm_report(reading->problems, path, error);
	return false;
}

static bool read_profile(struct reading *reading, const struct named_profile *profile)
{
	struct llvm_reader *const reader = reading->reader;
	struct binary file;
	struct error error;

	trace_next(STEP_READ);
	if (!binary_open(&file, profile->path, profile->state, &error)) {
		llvm_report(reading->problems, profile->path, &error);
		return false;
	}

	const bool ok = reading->shares_counts
				? indexed_read(&file, reading->slice, &reader->indexed,
					       &reader->window, &error)
				: raw_sum_add(&reader->raw, &file, profile->offset, &reader->window,
					      &error);

	return close_file(reading, profile->path, &file, ok, &error);
}

static void fold_raw_profiles(struct reading *reading, struct cursor profiles)
{
	struct llvm_reader *const reader = reading->reader;
	bool has_sum = false;

	raw_sum_begin(&reader->raw, &reading->module, &reading->file, reading->slice);
	reading->counts = &reader->raw.counts;
	while (profiles.left > 0 && !reading->file.failure && !reading->has_failed &&
	       !reading->is_stopped) {
		const struct named_profile profile = decode_profile(&profiles);
		struct cursor ahead = profiles;

		has_sum |= read_profile(reading, &profile);
		if (has_sum &&
		    (ahead.left == 0 || strcmp(decode_profile(&ahead).test, profile.test) != 0)) {
			fold_counts(reading, profile.test);
			raw_sum_clear(&reader->raw);
			has_sum = false;
		}
		reading->is_stopped |= !fold_pause(reading->target.fold);
	}
}

/* Takes the next module off the description. */
static struct file_state take_module(struct reading *reading, struct cursor *modules)
{
	struct file_state state;

	reading->place.path = cursor_string(modules);
	cursor_copy_object(modules, state);
	reading->place.made = state.modified;
	cursor_copy_object(modules, reading->module);
	return state;
}

/* What is wrong with the module is left to fold_module(). */
static void note_homes(struct reading *reading, struct cursor *modules)
{
	struct llvm_reader *const reader = reading->reader;
	const struct file_state state = take_module(reading, modules);

	if (!binary_open(&reading->file, reading->place.path, state, &reading->error))
		return;
	if (contents_read(&reader->contents, &reading->place, &reading->module, &reading->file,
			  reading->slice, &reader->window, reading->problems, &reading->error))
		for (size_t i = 0; i < reader->contents.functions.count; i++)
			if (!reader->contents.functions.items[i]->is_placeholder)
				note_home(reading, reader->contents.functions.items[i]);
	binary_close(&reading->file, true, &reading->error);
}

static void fold_module(struct reading *reading, struct cursor *modules, struct cursor profiles)
{
	const struct file_state state = take_module(reading, modules);

	reading->place.never_ran = profiles.left == 0;
	reading->is_loaded = reading->has_failed = false;
	if (!binary_open(&reading->file, reading->place.path, state, &reading->error)) {
		llvm_report(reading->problems, reading->place.path, &reading->error);
		return;
	}
	if (reading->shares_counts || profiles.left == 0)
		fold_counts(reading, decode_profile(&profiles).test);
	else
		fold_raw_profiles(reading, profiles);
	close_file(reading, reading->place.path, &reading->file, !reading->has_failed,
		   &reading->error);
}

void llvm_unit_fold(struct llvm_reader *reader, struct span encoded, struct fold *fold,
		    problem_list *problems)
{
	struct cursor modules = cursor_over(encoded);
	struct reading reading = { reader, .target = reader->options, .problems = problems };
	struct unit_header header;

	cursor_string(&modules);
	cursor_copy_object(&modules, header);
	reading.slice = header.slice;
	reading.shares_counts = header.is_indexed;
	reading.target.fold = fold;

	struct cursor profiles = modules;

	for (uint64_t i = 0; i < header.module_count; i++) {
		cursor_string(&profiles);
		cursor_take(&profiles, sizeof(struct file_state) + sizeof(struct module));
	}
	arena_reset(&reader->arena);
	trace_begin(STEP_READ);
	trace_add(FIGURE_COMPILER, COMPILER_CLANG);
	if (header.is_indexed) {
		struct cursor first = profiles;
		const struct named_profile profile = decode_profile(&first);

		reading.counts = &reader->indexed;
		reading.is_stopped = !read_profile(&reading, &profile);

		struct cursor ahead = modules;

		for (uint64_t i = 0;
		     header.module_count > 1 && i < header.module_count && !reading.is_stopped; i++)
			note_homes(&reading, &ahead);
	}
	for (uint64_t i = 0; i < header.module_count && !reading.is_stopped; i++)
		fold_module(&reading, &modules, profiles);
	trace_end();
}

void llvm_reader_free(struct llvm_reader *reader)
{
	contents_free(&reader->contents);
	mapping_free(&reader->mapping);
	vector_free(&reader->additions);
	raw_sum_free(&reader->raw);
	count_table_free(&reader->indexed);
	arena_free(&reader->arena);
	arena_free(&reader->scratch);
	buffer_free(&reader->window);
}
