#include "driver/name_check.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "base/hash.h"
#include "path/two_trees.h"
#include "report/parts.h"

typedef VECTOR(uint64_t) hash_list;

/* A file that is there more than once. */
struct repeated_file {
	const char *first_name;
	bool is_reported;
};

/* The note is the hash of the file's real path. */
void name_check_add_source(const struct setup *setup, const struct source_view *view,
			   struct buffer *note)
{
	const uint64_t hash =
		hash_bytes(locator_real_path(setup->locator, source_file_location(view->file)));

	buffer_add_object(note, hash);
}

static uint64_t file_of(const struct index_entry *entry)
{
	struct cursor note = cursor_over(part_of(entry, NAME_CHECK_PART).note);
	uint64_t hash;

	cursor_copy_object(&note, hash);
	return hash;
}

static bool report_repeats(const struct table *repeated, const struct results *results,
			   struct arena *arena, problem_list *problems, struct error *error)
{
	struct index_walk walk = pipeline_walk(results->pipeline, error);

	for (const struct index_entry *entry; (entry = index_next(&walk));) {
		struct repeated_file *const file = table_find(repeated, file_of(entry), NULL, NULL);

		if (!file || file->is_reported)
			continue;
		file->is_reported = file->first_name != NULL;
		if (file->first_name)
			problems_add(problems, PROBLEM_TWO_NAMES, file->first_name, 0,
				     "it is the same file as %s", entry->path.data);
		else
			file->first_name = arena_copy(arena, entry->path).data;
	}
	return index_close(&walk);
}

static int compare_hashes(const void *left, const void *right)
{
	return compare_numbers(*(const uint64_t *)left, *(const uint64_t *)right);
}

bool name_check_run(const struct setup *setup, const struct results *results,
		    problem_list *problems, struct error *error)
{
	const struct settings *const settings = setup->settings;
	struct index_walk walk = pipeline_walk(results->pipeline, error);
	hash_list files = { 0 };
	struct table repeated = { 0 };
	struct arena arena = { 0 };
	uint64_t of_system = 0;

	for (const struct index_entry *entry; (entry = index_next(&walk));) {
		if (entry->totals.sources == 0)
			continue;
		*vector_push(&files) = file_of(entry);
		of_system += is_system_path(entry->path);
	}
	if (2 * of_system > files.count && !settings->project && !settings->quiet)
		problems_add(problems, PROBLEM_OUTSIDERS, "", 0,
			     "%" PRIu64 " of the %zu sources are system headers; "
			     "--project keeps only your own",
			     of_system, files.count);

	vector_sort(&files, compare_hashes);
	for (size_t i = 1; i < files.count; i++)
		if (files.items[i] == files.items[i - 1] &&
		    !table_find(&repeated, files.items[i], NULL, NULL))
			*table_enter(&repeated, &arena, files.items[i], NULL, NULL) =
				arena_zeroed(&arena, struct repeated_file, 1);

	const bool ok =
		index_close(&walk) && (repeated.count == 0 ||
				       report_repeats(&repeated, results, &arena, problems, error));

	vector_free(&files);
	arena_free(&arena);
	return ok;
}
