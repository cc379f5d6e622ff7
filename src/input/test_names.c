#include "input/test_names.h"

#include "base/hash.h"
#include "base/lines.h"
#include "base/path.h"
#include "model/test_name.h"

#define NAME_FILE ".test-name"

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

const char *test_names_of(struct test_names *names, const struct input_context *context,
			  const struct file_entry *file)
{
	const char *const slash = file->below ? strchr(file->path + file->below, '/') : NULL;

	if (!slash)
		return context->test.data;

	const struct span path = { file->path, (size_t)(slash - file->path) };
	void **const place = table_enter(&names->directories, &names->arena, hash_bytes(path),
					 table_match_span, &path);
	struct test_directory *directory = *place;

	if (!directory) {
		directory = *place = arena_array(&names->arena, struct test_directory, 1);
		directory->path = arena_copy(&names->arena, path);
		directory->name = read_name(path, &names->arena, context->problems);
	}
	return directory->name;
}

void test_names_free(struct test_names *names)
{
	arena_free(&names->arena);
	names->directories = (struct table){ 0 };
}
