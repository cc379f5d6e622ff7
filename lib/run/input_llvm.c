/* The input format of LLVM's source-based coverage: programs and profiles, which are found by their
 * contents. lib/llvm/unit.h says what a unit is. */
#include <fcntl.h>

#include "base/hash.h"
#include "base/path.h"
#include "engine/pool/worker.h"
#include "engine/scan.h"
#include "path/main_source.h"
#include "run/inputs.h"
#include "llvm/cutting.h"
#include "llvm/magic.h"
#include "llvm/pairing.h"
#include "llvm/profile_kinds.h"
#include "llvm/unit.h"

/* The modules of a build mostly link the same objects, so a large table saves spilling them often.
 */
#define TABLE_BUDGET (64 * MIB)

struct llvm_reading {
	struct inputs *inputs;
	struct locator *locator; /* of the survey, while that runs */

	/* The coordinator's */
	struct scan operands;
	struct scan build_directories;
	file_list members; /* of thin libraries */
	struct llvm_survey survey;
	bool has_profiles; /* even if none of them is of use */
	bool found_units;  /* in any shard */

	struct llvm_reader reader; /* each worker's own */
};

static bool claims(const char *path)
{
	return llvm_file_kind(AT_FDCWD, path) != LLVM_OTHER;
}

/* These are most of a tree, and each would take five system calls to look into. */
static const char *const passed_over[] = { ".c", ".cc", ".cpp",  ".h",    ".hpp",
					   ".o", ".d",  ".gcno", ".gcda", NULL };

static bool is_library(const char *name)
{
	return span_ends_with(span_of(name), SPAN(".a"));
}

static bool is_program(int directory, const char *name, const struct file_entry *entry)
{
	(void)entry;
	return is_library(name) || llvm_file_kind(directory, name) == LLVM_PROGRAM;
}

static bool is_program_or_profile(int directory, const char *name, const struct file_entry *entry)
{
	(void)entry;
	if (span_ends_with(span_of(name), SPAN(RAW_SUFFIX)) || is_library(name))
		return true;

	const enum llvm_file kind = llvm_file_kind(directory, name);

	return kind != LLVM_OTHER && kind != LLVM_OBJECT;
}

/* CMake and Meson try the compiler on small programs, with the project's flags. */
static bool is_left_by_configuration(const struct file_entry *file)
{
	const struct span directory = path_name(path_directory(span_of(file->path)));

	return !file->named && (span_starts_with(directory, SPAN("CompilerId")) ||
				span_equal(directory, SPAN("meson-private")) ||
				span_starts_with(path_name(span_of(file->path)),
						 SPAN("CMakeDetermineCompilerABI")));
}

/* A task is a path, and then this. The message repeats the pointer, which is the coordinator's. */
struct survey_task {
	const struct file_entry *original;
	struct file_entry entry;
};

static bool survey_file(struct worker *worker, void *context, struct span task, struct error *error)
{
	struct cursor cursor = cursor_over(task);
	const char *const path = cursor_string(&cursor);
	struct buffer seen = { 0 };
	struct survey_task file;

	(void)context;
	(void)error;
	cursor_copy_object(&cursor, file);
	file.entry.path = path;
	llvm_survey_file(&file.entry, &seen, &worker->scratch, &worker->problems);
	if (seen.size > 0)
		worker_send(worker, SPAN_OF_OBJECT(file), buffer_span(&seen));
	buffer_free(&seen);
	return true;
}

static void receive_sightings(void *receiver, struct span message)
{
	struct survey_task file;

	memcpy(&file, message.data, sizeof(file));
	llvm_survey_add(receiver, file.original, span_after(message, sizeof(file)));
}

typedef VECTOR(const struct file_entry *) chosen_files;

/* A file that has two paths is surveyed once, and is named if either is. */
static void choose_files(const file_list *files, struct table *seen, struct arena *arena,
			 chosen_files *chosen)
{
	for (size_t i = 0; i < files->count; i++) {
		struct file_entry *const file = &files->items[i];

		if (is_left_by_configuration(file))
			continue;
		if (file->identity.inode != 0) {
			void **const place =
				table_enter(seen, arena, file_identity_hash(&file->identity),
					    file_identity_match, &file->identity);

			if (*place) {
				((struct file_entry *)*place)->named |= file->named;
				continue;
			}
			*place = file;
		}
		*vector_push(chosen) = file;
	}
}

/* The members of static libraries matter only to a run that takes what never ran. */
static void add_libraries(struct llvm_reading *reading, file_list *files)
{
	struct buffer paths = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < files->count; i++) {
		const struct file_entry file = files->items[i];

		if (is_library(file.path) && reading->inputs->plan->search.may_take_idle)
			module_list_thin_members(file.path, &paths);
		if (!is_library(file.path) || file.named ||
		    reading->inputs->plan->search.may_take_idle)
			files->items[kept++] = file;
	}
	files->count = kept;
	for (struct cursor rest = cursor_over(buffer_span(&paths)); rest.left > 0;) {
		struct file_entry member = { .path = arena_copy(&reading->operands.arena,
								span_of(cursor_string(&rest)))
							     .data };

		if (file_examine(AT_FDCWD, member.path, &member) == FILE_OTHER)
			*vector_push(&reading->members) = member;
	}
	buffer_free(&paths);
}

static bool survey_files(struct llvm_reading *reading, struct pool *pool, struct error *error)
{
	const struct pass pass = {
		.job = { .run = survey_file, .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "files",
		.tasks_are_files = true,
		.receive = receive_sightings,
		.receiver = &reading->survey,
	};
	struct task_list tasks = { 0 };
	struct arena arena = { 0 };
	struct table seen = { 0 };
	chosen_files chosen = { 0 };

	add_libraries(reading, &reading->operands.files);
	add_libraries(reading, &reading->build_directories.files);
	choose_files(&reading->members, &seen, &arena, &chosen);
	choose_files(&reading->operands.files, &seen, &arena, &chosen);
	choose_files(&reading->build_directories.files, &seen, &arena, &chosen);
	for (size_t i = 0; i < chosen.count; i++) {
		const struct survey_task task = { chosen.items[i], *chosen.items[i] };

		buffer_add_string(&tasks.descriptions, task.entry.path);
		buffer_add_object(&tasks.descriptions, task);
		tasks_end(&tasks, 0);
	}
	vector_free(&chosen);
	arena_free(&arena);

	const bool ok = tasks.tasks.count == 0 || pool_run(pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}

static bool find(void *state, const string_list *operands, bool *found, struct error *error)
{
	struct llvm_reading *const reading = state;
	struct inputs *const inputs = reading->inputs;
	const struct search *const search = &inputs->plan->search;
	const struct scan_rules for_operands = {
		.pattern = "*",
		.passed_over = passed_over,
		.recursive = search->is_recursive,
		.follow_links = search->follows_links,
		.keeps = search->skips_counts ? is_program : is_program_or_profile,
	};
	const struct scan_rules for_programs = { .pattern = "*",
						 .passed_over = passed_over,
						 .recursive = true,
						 .follow_links = search->follows_links,
						 .keeps = is_program };

	if (!scan_run(&reading->operands, inputs->pool, operands, &for_operands, error) ||
	    !scan_run(&reading->build_directories, inputs->pool, &search->build_directories,
		      &for_programs, error) ||
	    !survey_files(reading, inputs->pool, error))
		return false;
	/* Beside gcov's data, a profile that has no program at all is of no coverage build. */
	if (search->skips_counts ||
	    (*found && search->data == DATA_AUTO && reading->survey.modules.count == 0))
		reading->survey.profiles.count = 0;
	if (*found && reading->survey.modules.count == 0)
		problems_free(&reading->survey.doubts);
	reading->has_profiles = reading->survey.profiles.count > 0;
	*found |= reading->has_profiles || reading->survey.modules.count > 0;
	for (size_t i = 0; i < reading->operands.links.count; i++)
		*vector_push(&inputs->links) = reading->operands.links.items[i];
	return true;
}

static void locate(void *locator, const struct module_file *module, const struct file_table *table,
		   struct span *paths, uint8_t *origins, problem_list *problems)
{
	locator_find(locator,
		     &(struct object_sources){ module->path, table->directory, table->names,
					       table->spellings, table->count, .made = module->made,
					       .origins = origins },
		     paths, problems);
}

static void send_main_source(struct worker *worker, struct locator *locator, const char *module,
			     struct file_table table)
{
	const size_t main = main_source_of(SPAN(""), table.names, table.count);
	const size_t chosen = main < table.count ? main : 0; /* as in a language other than C */
	problem_list ignored = { 0 };
	struct span path = { 0 };

	if (table.count == 0)
		return;
	table.names += chosen;
	table.spellings += chosen;
	table.count = 1;
	locate(locator, &(struct module_file){ .path = module }, &table, &path, NULL, &ignored);
	if (path.size > 0 && file_exists(path.data))
		worker_send(worker, path, SPAN(""));
	problems_free(&ignored);
}

/* A task is a path and a struct module. What is wrong with the file is left to the fold. */
static bool find_main_sources(struct worker *worker, void *context, struct span task,
			      struct error *error)
{
	struct llvm_reading *const reading = context;
	struct llvm_reader *const reader = &reading->reader;
	struct cursor cursor = cursor_over(task);
	const char *const path = cursor_string(&cursor);
	struct error ignored;
	struct module module;
	struct binary file;
	struct file_table table;

	(void)error;
	cursor_copy_object(&cursor, module);
	if (!binary_open(&file, path, (struct file_state){ 0 }, &ignored))
		return true;
	for (struct part_reader section =
		     module_read(&module, SECTION_FILES, &file, &reader->window);
	     section.left > 0 &&
	     file_table_read(&table, &section, &reader->arena, &worker->scratch, &ignored);
	     arena_reset(&reader->arena))
		send_main_source(worker, reading->locator, path, table);
	binary_close(&file, true, &ignored);
	return true;
}

static void release(void *state)
{
	struct llvm_reading *const reading = state;

	locator_forget(reading->locator ? reading->locator : reading->inputs->plan->locator);
	llvm_reader_free(&reading->reader);
}

static bool survey_sources(void *state, const struct source_survey *sources, struct error *error)
{
	struct llvm_reading *const reading = state;
	const struct llvm_survey *const survey = &reading->survey;
	const struct pass pass = {
		.job = { .run = find_main_sources,
			 .release = release,
			 .context = reading,
			 .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "modules",
		.tasks_are_files = true,
		.receive = sources->visit,
		.receiver = sources->visitor,
	};
	struct task_list tasks = { 0 };

	reading->locator = sources->locator;
	for (size_t i = 0; i < survey->modules.count; i++) {
		buffer_add_string(&tasks.descriptions, survey->modules.items[i].file->path);
		buffer_add_object(&tasks.descriptions, survey->modules.items[i].module);
		tasks_end(&tasks, 0);
	}

	const bool ok =
		tasks.tasks.count == 0 || pool_run(reading->inputs->pool, &pass, &tasks, error);

	reading->locator = NULL;

	tasks_free(&tasks);
	return ok;
}

static void add_unit(void *units, const struct llvm_unit *unit, uint64_t weight, uint64_t need)
{
	llvm_unit_encode(unit, &((struct task_list *)units)->descriptions);
	tasks_end_needing(units, weight, need);
}

static bool cut_units(void *state, struct task_list *units, struct error *error)
{
	struct llvm_reading *const reading = state;
	struct inputs *const inputs = reading->inputs;
	const struct plan *const plan = inputs->plan;
	const struct pool_options *const pool = pool_options(inputs->pool);
	struct llvm_survey *const survey = &reading->survey;
	const bool takes_idle = plan->reading.takes_idle_objects || plan->search.skips_counts;

	(void)error;
	llvm_choose_profiles(survey, plan->search.profiles, inputs->problems);
	for (size_t i = 0; i < survey->profiles.count; i++)
		survey->profiles.items[i].test =
			files_by_test(plan) ? test_of_file(inputs, survey->profiles.items[i].file)
					    : "";
	survey->follows_command = plan->search.follows_command;
	llvm_pair(survey, inputs->problems);
	if (plan->is_project && survey->modules.count > 0 && !reading->has_profiles &&
	    !plan->search.skips_counts && !plan->search.carried_data && !inputs->found_any)
		problems_add(
			inputs->problems, PROBLEM_NOTHING_RAN, "", 0,
			"there are no profiles, so nothing has run, or they lie elsewhere; 'covfold run' puts them in the build");
	for (size_t i = 0; i < survey->modules.count; i++)
		build_times_add(&inputs->times, survey->modules.items[i].file, 0);
	for (size_t i = 0; i < survey->profiles.count; i++)
		if (survey->profiles.items[i].module)
			build_times_add(&inputs->times, survey->profiles.items[i].module->file,
					survey->profiles.items[i].file->identity.state.modified);
	reading->found_units =
		survey->modules.count > 0 && (takes_idle || survey->profiles.count > 0);
	inputs->style.regions |= reading->found_units;
	if (reading->found_units)
		note_build_data(inputs);

	/* The fold table and its spill need the other half of a worker's memory. */
	llvm_cut(survey, &(struct llvm_cutting){
				 plan->reading.shard.index, plan->reading.shard.count, takes_idle,
				 pool->workers, MOST_WORKERS,
				 budget_share(&pool->budget, memory_in_use(), pool->workers) / 2,
				 add_unit, units });
	return true;
}

static void read_unit(const struct stage *stage, struct span unit, struct fold *fold,
		      struct buffer *reply)
{
	struct llvm_reading *const reading = stage->context;
	struct llvm_reader *const reader = &reading->reader;
	const struct plan *const plan = reading->inputs->plan;
	const struct kinds kinds = plan->reading.of_builds;

	(void)reply;
	reader->options = (struct region_target){ .test = plan->reading.test,
						  .functions = kinds.functions,
						  .branches = kinds.branches,
						  .conditions = kinds.conditions };
	reader->by_test = files_by_test(plan);
	reader->contents.locate = locate;
	reader->contents.locate_context = plan->locator;
	llvm_unit_fold(reader, unit, fold, stage->problems);
}

static const char *explain_empty(void *state)
{
	const struct llvm_reading *const reading = state;
	const struct plan *const plan = reading->inputs->plan;

	if (reading->found_units)
		return explain_empty_build(plan);
	if (reading->has_profiles)
		return "there are LLVM profiles, but no program with a coverage mapping; "
		       "name its directory with --build-directory";
	if (reading->survey.modules.count > 0)
		return "there are programs with LLVM's coverage mapping, but no profiles; "
		       "also name the directory that they ran in, or the one in LLVM_PROFILE_FILE";
	return plan->search.data == DATA_LLVM ? "no program with LLVM's coverage mapping was found"
					      : NULL;
}

static void audit(void *state, bool names_files, struct buffer *lines)
{
	const struct llvm_reading *const reading = state;
	const struct llvm_survey *const survey = &reading->survey;
	const char *const idle =
		reading->inputs->plan->search.skips_counts ? "read without counts" : "never run";
	bool *const ran = llvm_modules_that_ran(survey);
	size_t paired = 0;
	size_t profiles = 0;

	for (size_t i = 0; i < survey->modules.count; i++) {
		paired += ran[i];
		if (names_files)
			buffer_printf(lines, "%s: %s%c", ran[i] ? "paired" : idle,
				      survey->modules.items[i].file->path, '\0');
	}
	for (size_t i = 0; i < survey->profiles.count; i++)
		profiles += !survey->profiles.items[i].is_indexed || i == 0 ||
			    survey->profiles.items[i].file != survey->profiles.items[i - 1].file;
	memory_free(ran);
	if (survey->modules.count == 0)
		return;
	buffer_printf(lines, "LLVM inputs: %zu module%s paired with %zu profile%s", paired,
		      plural(paired), profiles, plural(profiles));
	if (paired < survey->modules.count)
		buffer_printf(lines, ", %zu %s", survey->modules.count - paired, idle);
	buffer_add_char(lines, '\0');
}

static void free_state(void *state)
{
	struct llvm_reading *const reading = state;

	llvm_survey_free(&reading->survey);
	vector_free(&reading->members);
	scan_free(&reading->operands);
	scan_free(&reading->build_directories);
}

const struct input_format llvm_input = {
	.data = DATA_LLVM,
	.state_size = sizeof(struct llvm_reading),
	.claims = claims,
	.find = find,
	.survey = survey_sources,
	.cut = cut_units,
	.fold = { .noun = "modules",
		  .table_budget = TABLE_BUDGET,
		  .read = read_unit,
		  .release = release },
	.explain_empty = explain_empty,
	.audit = audit,
	.free = free_state,
};
