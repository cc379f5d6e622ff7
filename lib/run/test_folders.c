/* The folders of --test-per-directory: which test each is, and whether its data is whole. */
#include <fcntl.h>
#include <sys/stat.h>

#include "base/lines.h"
#include "base/path.h"
#include "gcov/pairing.h"
#include "run/inputs.h"
#include "llvm/magic.h"

struct test_directory {
	struct span path;
	const char *name;
};

static const char *read_name(struct span directory, struct arena *arena, problem_list *problems)
{
	struct buffer path = { 0 };
	struct buffer text = { 0 };
	struct span line = { 0 };
	struct error error;

	buffer_printf(&path, "%.*s/" NAME_FILE, SPAN_ARGS(directory));
	if (file_read(buffer_string(&path), &text, &error)) {
		struct span rest = buffer_span(&text);

		span_skip(&rest, BYTE_ORDER_MARK);

		struct lines lines = lines_of(rest);

		lines_next(&lines, &line);
	} else if (file_exists(path.data)) {
		problems_add(problems, PROBLEM_UNREADABLE, path.data, 0, "%s", error.text);
	}

	const struct span name =
		arena_copy(arena, test_name_escape(line.size ? line : path_name(directory), arena));

	buffer_free(&path);
	buffer_free(&text);
	return name.data;
}

const char *test_of_file(struct inputs *inputs, const struct file_entry *file)
{
	const char *const slash = file->below ? strchr(file->path + file->below, '/') : NULL;

	if (!slash)
		return inputs->plan->reading.test.data;

	const struct span path = { file->path, (size_t)(slash - file->path) };
	struct test_directory *const directory = table_intern(
		&inputs->test_directories, &inputs->arena, path, struct test_directory);

	if (!directory->name)
		directory->name = read_name(path, &inputs->arena, inputs->problems);
	return directory->name;
}

struct folder_contents {
	bool has_counts;
	bool has_notes;
	bool has_empty_file; /* which a process leaves when it dies */
};

static bool look_at_file(void *context, int directory, const char *name)
{
	struct folder_contents *const contents = context;
	const struct span extension = path_extension(span_of(name));
	struct stat status;

	contents->has_notes |= span_equal(extension, SPAN("gcno"));
	contents->has_counts |=
		span_is_among(extension, "gcda profraw profdata") ||
		(!contents->has_counts && llvm_file_kind(directory, name) == LLVM_RAW);
	contents->has_empty_file |= span_equal(extension, SPAN("profraw")) &&
				    fstatat(directory, name, &status, 0) == 0 &&
				    status.st_size == 0;
	return span_equal(extension, SPAN("gcda"));
}

/* A part of a build that never ran is no test. */
static void add_folder(struct inputs *inputs, const char *path)
{
	struct folder_contents contents = { 0 };

	file_find_below(path, look_at_file, NULL, &contents);
	if (contents.has_notes && !contents.has_counts)
		return;
	test_list_add(&inputs->roster.tests,
		      span_of(read_name(span_of(path), &inputs->arena, inputs->problems)))
		->is_partial |= !contents.has_counts || contents.has_empty_file ||
				file_exists(arena_printf(&inputs->arena, "%s/" FAILURE_FILE, path));
}

static void add_folders(struct inputs *inputs, const char *operand)
{
	struct file_identity identity;
	DIR *const listing = opendir(operand);

	for (const struct dirent *entry; listing && (entry = file_next_entry(listing, operand));)
		if (entry->d_name[0] != '.' &&
		    file_identify(dirfd(listing), entry->d_name, &identity) == FILE_DIRECTORY)
			add_folder(inputs,
				   arena_printf(&inputs->arena, "%s/%s", operand, entry->d_name));
	if (listing)
		closedir(listing);
}

void inputs_list_tests(struct inputs *inputs)
{
	const struct plan *const plan = inputs->plan;
	const struct roster *const carried = plan->search.carried;

	for (size_t i = 0; files_by_test(plan) && i < inputs->operands.builds.count; i++)
		add_folders(inputs, inputs->operands.builds.items[i]);
	for (size_t i = 0; carried && i < carried->tests.tests.count; i++)
		test_list_add(&inputs->roster.tests, carried->tests.tests.items[i]->key);
	if (carried)
		memcpy(inputs->roster.commit, carried->commit, sizeof(carried->commit));
	test_list_sort(&inputs->roster.tests);
}
