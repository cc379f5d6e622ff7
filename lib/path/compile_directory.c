#include "path/compile_directory.h"

#include "base/file.h"
#include "base/path.h"

/* How many of an object's names have a say in where it was compiled. */
enum { GUESS_SAMPLE = 16 };

/* Whether `path` is PROC_CWD or below it. If so, *rest is the way from there. */
static bool begins_at_proc(struct span path, struct span *rest)
{
	*rest = SPAN(".");
	return span_equal(path, PROC_CWD) || path_below(path, PROC_CWD, rest);
}

struct span relative_part(struct span name)
{
	struct span rest;

	if (!path_is_full(name))
		return name;
	return begins_at_proc(name, &rest) ? rest : SPAN("");
}

static size_t count_found(struct disk_cache *disk, struct span directory, const struct span *sample,
			  size_t count, struct arena *scratch)
{
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		found += disk_exists(disk, path_resolve(scratch, directory, sample[i]));
	return found;
}

/* The nearest directory above the object from which most of the names lead to a file. Failing that,
 * the working directory if any do from there, or else nothing. */
static struct span guess(const struct object_sources *sources, struct span object,
			 struct span working_directory, struct disk_cache *disk,
			 struct arena *scratch)
{
	struct span sample[GUESS_SAMPLE];
	struct span best = SPAN("");
	size_t sample_size = 0;
	size_t most = 0;

	for (size_t i = 0; i < sources->count && sample_size < GUESS_SAMPLE; i++) {
		sample[sample_size] = relative_part(sources->names[i]);
		sample_size += sample[sample_size].size > 0;
	}
	for (struct span directory = object; directory.size > 1 && most < sample_size;) {
		directory = path_directory(directory);

		const size_t found = count_found(disk, directory, sample, sample_size, scratch);

		if (found > most) {
			most = found;
			best = directory;
		}
	}
	if (most == 0 && count_found(disk, working_directory, sample, sample_size, scratch) > 0)
		return working_directory;
	return best;
}

struct span object_place(const struct given_directories *given, const char *object,
			 struct arena *scratch)
{
	const struct span target =
		file_is_link(object) ? file_real_path(object, scratch) : SPAN("");

	return target.size > 0 ? target : path_resolve(scratch, given->working, span_of(object));
}

static bool any_begins_at_proc(const struct object_sources *sources)
{
	struct span rest;

	for (size_t i = 0; i < sources->count; i++)
		if (begins_at_proc(sources->names[i], &rest))
			return true;
	return false;
}

struct compile_directory compile_directory_of(const struct object_sources *sources,
					      const struct given_directories *given,
					      struct disk_cache *disk, struct arena *scratch)
{
	struct compile_directory result = { 0 };
	struct span directory = sources->directory;
	struct span rest;

	if (given->base.size && !begins_at_proc(given->base, &rest))
		directory = given->base;
	result.through_proc =
		begins_at_proc(directory, &rest) || begins_at_proc(given->base, &rest);
	if (path_is_full(directory) && !begins_at_proc(directory, &rest))
		result.recorded = disk_enter(disk, path_normalize(scratch, directory))->path;
	if (result.recorded.size && !result.through_proc && !any_begins_at_proc(sources))
		return result;

	const struct span place = object_place(given, sources->object, scratch);
	struct span guessed = guess(sources, place, given->working, disk, scratch);

	for (size_t i = 0; i < given->builds.count && !result.build.size; i++)
		if (path_below(place, given->builds.items[i], &rest))
			result.build = disk_enter(disk, given->builds.items[i])->path;
	if (guessed.size == 0)
		guessed = result.through_proc ? given->working : path_directory(place);
	result.guessed = disk_enter(disk, guessed)->path;
	return result;
}

struct span compile_directory_join(const struct compile_directory *directory, struct span name,
				   struct arena *scratch)
{
	if (path_is_full(name))
		return name;
	if (directory->through_proc)
		return path_resolve(scratch, PROC_CWD, name);
	return path_resolve(
		scratch, directory->recorded.size ? directory->recorded : directory->guessed, name);
}

bool search_directories(const struct span *directories, size_t count, struct span name,
			struct span *path, struct arena *scratch)
{
	for (size_t i = 0; i < count; i++) {
		const struct span candidate = path_resolve(scratch, directories[i], name);

		if (directories[i].size > 0 && file_exists(candidate.data)) {
			*path = candidate;
			return true;
		}
	}
	return false;
}

bool compile_directory_leave_proc(const struct compile_directory *directory,
				  const struct given_directories *given, struct span *path,
				  struct arena *scratch)
{
	const struct span likely[] = { directory->recorded, directory->build, directory->guessed,
				       given->working };
	struct span rest;
	size_t first = 0;

	if (!begins_at_proc(*path, &rest))
		return false;
	if (search_directories(likely, 2, rest, path, scratch) ||
	    search_directories(given->builds.items, given->builds.count, rest, path, scratch) ||
	    search_directories(likely + 2, 2, rest, path, scratch))
		return true;
	while (first + 1 < COUNT_OF(likely) && likely[first].size == 0)
		first++;
	*path = path_resolve(scratch, likely[first], rest);
	return true;
}
