#include "run/builds.h"

#include <dirent.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/path.h"
#include "path/disk.h"
#include "path/language.h"
#include "llvm/magic.h"

enum { MOST_NAMED = 10 };

struct search {
	struct arena *arena;
	struct disk_cache disk;
	string_list marked; /* by a build system */
	bool looks_into_files;

	/* Of the directory at hand */
	bool has_data;
	bool has_sources;
};

/* LLVM's programs can have any name, and are sought only if nothing else is found. */
static bool is_data(void *context, int directory, const char *name)
{
	const struct search *const search = context;

	return span_is_among(path_extension(span_of(name)), "gcno profraw profdata") ||
	       (search->looks_into_files && path_extension(span_of(name)).size == 0 &&
		llvm_file_kind(directory, name) == LLVM_PROGRAM);
}

static bool note_file(void *context, int directory, const char *name)
{
	struct search *const search = context;

	search->has_data |= is_data(context, directory, name);
	search->has_sources |= usual_role_of(span_of(name)) == ROLE_UNIT;
	return false;
}

static bool note_directory(void *context, const char *path)
{
	struct search *const search = context;

	if (!disk_is_build_directory(&search->disk, span_of(path)))
		return false;
	*vector_push(&search->marked) = arena_copy(search->arena, span_of(path)).data;
	return true;
}

/* Data that no build system has marked is a build for each directory here. If it lies here, or
 * among sources, the tree was built in place. */
static void find_builds(struct search *search, string_list *builds)
{
	DIR *const listing = opendir(".");
	bool is_in_place = file_exists("CMakeCache.txt") || file_exists("meson-private");
	struct file_identity identity;

	search->marked.count = 0;
	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		if (entry->d_name[0] == '.' || file_is_link(entry->d_name))
			continue;
		if (file_identify(dirfd(listing), entry->d_name, &identity) != FILE_DIRECTORY) {
			is_in_place |= is_data(search, dirfd(listing), entry->d_name);
			continue;
		}
		search->has_data = search->has_sources = false;
		if (!note_directory(search, entry->d_name))
			file_find_below(entry->d_name, note_file, note_directory, search);
		if (search->has_data && search->has_sources)
			is_in_place = true;
		else if (search->has_data)
			*vector_push(builds) =
				arena_copy(search->arena, span_of(entry->d_name)).data;
	}
	if (listing)
		closedir(listing);
	if (is_in_place) {
		builds->count = 0;
		*vector_push(builds) = ".";
	}
	if (file_exists("CMakeCache.txt"))
		search->marked.count = 0;
	for (size_t i = 0; i < search->marked.count; i++)
		if (file_find_below(search->marked.items[i], is_data, NULL, search))
			*vector_push(builds) = search->marked.items[i];
}

bool builds_find_one(string_list *operands, struct arena *arena, struct error *error)
{
	struct search search = { .arena = arena };
	struct buffer names = { 0 };

	if (operands->count > 0)
		return true;
	find_builds(&search, operands);
	if (operands->count == 0 && file_exists("bazel-testlogs"))
		*vector_push(operands) = "bazel-testlogs";
	search.looks_into_files = true;
	if (operands->count == 0)
		find_builds(&search, operands);

	/* A build with no data may be about to get some, or else is told what it lacks. */
	for (size_t i = 0, found = operands->count; found == 0 && i < search.marked.count; i++)
		*vector_push(operands) = search.marked.items[i];
	vector_sort(operands, compare_strings);
	for (size_t i = 0; i < smaller_of(operands->count, MOST_NAMED); i++)
		buffer_printf(&names, "%s%s", i > 0 ? ", " : "", operands->items[i]);
	if (operands->count > 1)
		error_set(error, ERROR_USAGE, "there are %zu builds here, so name one: %s%s",
			  operands->count, buffer_string(&names),
			  operands->count > MOST_NAMED ? ", ..." : "");
	buffer_free(&names);
	vector_free(&search.marked);
	disk_forget(&search.disk);
	return operands->count <= 1;
}
