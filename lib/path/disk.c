#include "path/disk.h"

#include <limits.h>
#include <stdio.h>

#include "base/file.h"
#include "base/path.h"
#include "base/read_fault.h"

struct disk_path *disk_enter(struct disk_cache *disk, struct span path)
{
	return table_intern(&disk->paths, &disk->arena, path, struct disk_path);
}

const struct disk_path *disk_examine(struct disk_cache *disk, struct span path)
{
	struct disk_path *const entry = disk_enter(disk, path);
	struct stat status;

	if (entry->exists != DISK_UNASKED)
		return entry;

	bool exists = lstat(entry->path.data, &status) == 0;

	entry->is_link = exists && S_ISLNK(status.st_mode);
	if (entry->is_link)
		exists = stat(entry->path.data, &status) == 0;
	if (exists) {
		entry->inode = status.st_ino;
		entry->times = file_times_of(&status);
	} else {
		read_fault_note(entry->path.data);
	}
	entry->exists = exists ? DISK_YES : DISK_NO;
	return entry;
}

/* `path` ends in NUL. */
static struct span resolve_links(struct span path, struct arena *arena)
{
	const struct span real = file_real_path(path.data, arena);

	return real.size > 0 ? real : path;
}

struct span disk_real_path(struct disk_cache *disk, struct span path, struct arena *arena)
{
	struct disk_path *const directory = disk_enter(disk, path_directory(path));
	const struct disk_path *const file = disk_examine(disk, path);

	if (file->is_link)
		return resolve_links(file->path, arena);
	if (directory->real.size == 0)
		directory->real = resolve_links(directory->path, &disk->arena);
	return span_equal(directory->real, directory->path)
		       ? file->path
		       : path_resolve(arena, directory->real, path_name(path));
}

static bool holds(struct span directory, const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%.*s/%s", SPAN_ARGS(directory), name);
	return file_exists(path);
}

static const char *const marks_of_build[] = { "CMakeCache.txt", "meson-private", "config.status" };

bool is_mark_of_build(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(marks_of_build); i++)
		if (*name == *marks_of_build[i] && strcmp(name, marks_of_build[i]) == 0)
			return true;
	return false;
}

bool disk_is_build_directory(struct disk_cache *disk, struct span directory)
{
	struct disk_path *const entry = disk_enter(disk, directory);

	if (entry->is_build_directory == DISK_UNASKED) {
		bool was_built_in = false;

		for (size_t i = 0; !was_built_in && i < COUNT_OF(marks_of_build); i++)
			was_built_in = holds(directory, marks_of_build[i]);
		entry->is_build_directory = was_built_in && !holds(directory, "CMakeLists.txt") &&
							    !holds(directory, "configure")
						    ? DISK_YES
						    : DISK_NO;
	}
	return entry->is_build_directory == DISK_YES;
}

void disk_forget(struct disk_cache *disk)
{
	arena_free(&disk->arena);
	*disk = (struct disk_cache){ 0 };
}
