/* What an object's relative source names are relative to.
 *
 * GCC 9 and later record the directory that they ran in. Older ones and clang record none, and
 * hermetic builds such as Bazel's record PROC_CWD; then it is guessed from the sources' place. */
#ifndef COVFOLD_PATH_COMPILE_DIRECTORY_H
#define COVFOLD_PATH_COMPILE_DIRECTORY_H

#include "path/disk.h"
#include "path/locator.h"

/* The directories that the user gave, made absolute. */
struct given_directories {
	struct span working;
	struct span base; /* empty if none was given */
	span_list builds;
};

/* Each span is empty or is from disk_enter(), so equal ones have equal bytes. */
struct compile_directory {
	struct span recorded; /* or the base, if that is a real path */
	struct span build;    /* the build directory that holds the object */
	struct span guessed;
	size_t through_proc; /* 1 if relative names begin at PROC_CWD; the struct has no padding */
};

/* The absolute path of the object. A kernel's notes are links into the tree that it was built in,
 * so a link is followed. */
struct span object_place(const struct given_directories *given, const char *object,
			 struct arena *scratch);

struct compile_directory compile_directory_of(const struct object_sources *sources,
					      const struct given_directories *given,
					      struct disk_cache *disk, struct arena *scratch);

/* The way from the compile directory to the source; empty for an ordinary absolute name. */
struct span relative_part(struct span name);

/* The name as the compiler meant it, which is what substitutions see. */
struct span compile_directory_join(const struct compile_directory *directory, struct span name,
				   struct arena *scratch);

/* If *path is below PROC_CWD, sets it to where that file exists, or else to where it most likely
 * did, and returns true. */
bool compile_directory_leave_proc(const struct compile_directory *directory,
				  const struct given_directories *given, struct span *path,
				  struct arena *scratch);

/* Returns true, and sets *path, if `name` exists in one of the directories that are not empty. */
bool search_directories(const struct span *directories, size_t count, struct span name,
			struct span *path, struct arena *scratch);

#endif
