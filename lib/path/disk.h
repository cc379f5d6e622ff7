/* Questions to the file system about source paths, each asked only once. Paths are absolute and
 * normalized. A zeroed cache is empty, and all that it returns lives until disk_forget(). */
#ifndef COVFOLD_PATH_DISK_H
#define COVFOLD_PATH_DISK_H

#include "base/file.h"
#include "base/table.h"

struct disk_cache {
	struct arena arena;
	struct table paths; /* struct disk_path */
};

enum disk_answer { DISK_UNASKED, DISK_NO, DISK_YES };

struct disk_path {
	/* One copy for all who ask, so the pointer identifies it. It ends in NUL. */
	struct span path;
	struct span real; /* empty until it is asked for */
	enum disk_answer exists;
	bool is_link;            /* once that is known */
	uint64_t inode;          /* likewise; of the link's target */
	struct file_times times; /* likewise */
	enum disk_answer is_build_directory;

	/* For the locator: how much of the paths in this directory is a root and its slash */
	bool knows_root;
	size_t root_size;
};

struct disk_path *disk_enter(struct disk_cache *disk, struct span path);

/* The entry, with `exists` answered. */
const struct disk_path *disk_examine(struct disk_cache *disk, struct span path);

static inline bool disk_exists(struct disk_cache *disk, struct span path)
{
	return disk_examine(disk, path)->exists == DISK_YES;
}

/* `path` with every link resolved, or as it is if it does not exist. Only its directory is
 * remembered, so the result lives in `arena`. */
struct span disk_real_path(struct disk_cache *disk, struct span path, struct arena *arena);

/* Whether CMake, Meson or configure has built in this directory a project whose sources lie
 * elsewhere. */
bool disk_is_build_directory(struct disk_cache *disk, struct span directory);

/* Whether a directory that holds `name` may be one. */
bool is_mark_of_build(const char *name);

void disk_forget(struct disk_cache *disk);

#endif
