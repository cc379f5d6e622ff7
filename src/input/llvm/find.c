#include "input/llvm/find.h"

#include "base/hash.h"
#include "base/path.h"
#include "engine/pool/worker.h"
#include "llvm/magic.h"
#include "llvm/pairing.h"

/* These are most of a tree, and each would take five system calls to look into. */
static const char *const passed_over[] = { ".c", ".cc", ".cpp",  ".h",    ".hpp", ".o",
					   ".d", ".a",  ".gcno", ".gcda", NULL };

static bool is_program(int directory, const char *name, const struct file_entry *entry)
{
	(void)entry;
	return llvm_file_kind(directory, name) == LLVM_PROGRAM;
}

static bool is_program_or_profile(int directory, const char *name, const struct file_entry *entry)
{
	const enum llvm_file kind = llvm_file_kind(directory, name);

	(void)entry;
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

/* A file that has two paths is surveyed once. */
static void add_tasks(const file_list *files, struct table *seen, struct arena *arena,
		      struct task_list *tasks)
{
	for (size_t i = 0; i < files->count; i++) {
		struct file_entry *const file = &files->items[i];
		const struct survey_task task = { file, *file };

		if (is_left_by_configuration(file))
			continue;
		if (file->identity.inode != 0) {
			void **const place =
				table_enter(seen, arena, file_identity_hash(&file->identity),
					    file_identity_match, &file->identity);

			if (*place)
				continue;
			*place = file;
		}
		buffer_add_string(&tasks->descriptions, file->path);
		buffer_add_object(&tasks->descriptions, task);
		tasks_end(tasks, 0);
	}
}

static bool survey_files(struct llvm_files *files, struct pool *pool, struct error *error)
{
	const struct pass pass = {
		.job = { .run = survey_file, .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "files",
		.tasks_are_files = true,
		.receive = receive_sightings,
		.receiver = &files->survey,
	};
	struct task_list tasks = { 0 };
	struct arena arena = { 0 };
	struct table seen = { 0 };

	add_tasks(&files->operands.files, &seen, &arena, &tasks);
	add_tasks(&files->build_directories.files, &seen, &arena, &tasks);
	arena_free(&arena);

	const bool ok = tasks.tasks.count == 0 || pool_run(pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}

bool llvm_files_find(struct llvm_files *files, const struct input_context *context,
		     const string_list *operands, struct error *error)
{
	const struct settings *const settings = context->settings;
	const struct scan_rules for_operands = {
		.pattern = "*",
		.passed_over = passed_over,
		.recursive = !settings->no_recursion,
		.follow_links = settings->follow,
		.keeps = settings->initial ? is_program : is_program_or_profile,
	};
	const struct scan_rules for_programs = { .pattern = "*",
						 .passed_over = passed_over,
						 .recursive = true,
						 .follow_links = settings->follow,
						 .keeps = is_program };

	if (!scan_run(&files->operands, context->pool, operands, &for_operands, error) ||
	    !scan_run(&files->build_directories, context->pool, &settings->places.build_directories,
		      &for_programs, error) ||
	    !survey_files(files, context->pool, error))
		return false;
	if (settings->initial)
		files->survey.profiles.count = 0;
	files->has_profiles = files->survey.profiles.count > 0;
	return true;
}

/* An indexed profile was most likely made of the raw ones beside it, so only one kind is read: the
 * raw one, unless only the other was named. */
static void choose_kind(struct llvm_survey *survey, problem_list *problems)
{
	const struct file_entry *first[2] = { NULL, NULL }; /* by is_indexed */
	bool is_named[2] = { false, false };
	size_t kept = 0;

	for (size_t i = 0; i < survey->profiles.count; i++) {
		const struct found_profile *const profile = &survey->profiles.items[i];
		const struct file_entry **const least = &first[profile->is_indexed];

		if (!*least || strcmp(profile->file->path, (*least)->path) < 0)
			*least = profile->file;
		is_named[profile->is_indexed] |= profile->file->named;
	}
	if (!first[false] || !first[true])
		return;

	const bool takes_indexed = is_named[true] && !is_named[false];

	problems_add(problems, PROBLEM_BOTH_INPUTS, "", 0,
		     takes_indexed
			     ? "the indexed profile was read, and not the raw ones, such as %s"
			     : "the raw profiles were read, and not the indexed ones, such as %s",
		     first[!takes_indexed]->path);
	for (size_t i = 0; i < survey->profiles.count; i++)
		if (survey->profiles.items[i].is_indexed == takes_indexed)
			survey->profiles.items[kept++] = survey->profiles.items[i];
	survey->profiles.count = kept;
}

void llvm_files_pair(struct llvm_files *files, const struct input_context *context)
{
	struct llvm_survey *const survey = &files->survey;

	choose_kind(survey, context->problems);
	for (size_t i = 0; i < survey->profiles.count; i++)
		survey->profiles.items[i].test =
			files_by_test(context) ? test_names_of(&files->tests, context,
							       survey->profiles.items[i].file)
					       : "";
	llvm_pair(survey, context->problems);
}

bool *llvm_files_that_ran(const struct llvm_files *files)
{
	const struct llvm_survey *const survey = &files->survey;
	bool *const ran = memory_new(survey->modules.count + 1, sizeof(bool));

	for (size_t i = 0; i < survey->profiles.count; i++) {
		if (!survey->profiles.items[i].module)
			return memset(ran, true, survey->modules.count);
		ran[survey->profiles.items[i].module - survey->modules.items] = true;
	}
	return ran;
}

void llvm_files_audit(const struct llvm_files *files, const struct settings *settings,
		      struct buffer *lines)
{
	const struct llvm_survey *const survey = &files->survey;
	const char *const idle = settings->initial ? "read without counts" : "never run";
	bool *const ran = llvm_files_that_ran(files);
	size_t paired = 0;
	size_t profiles = 0;

	for (size_t i = 0; i < survey->modules.count; i++) {
		paired += ran[i];
		if (settings->verbose)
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

void llvm_files_free(struct llvm_files *files)
{
	llvm_survey_free(&files->survey);
	test_names_free(&files->tests);
	scan_free(&files->operands);
	scan_free(&files->build_directories);
}
