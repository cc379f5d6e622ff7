/* The names of a source.
 *
 * Its *path* is what the data has: absolute, or relative to the root. Tracefiles, `show`, `list`
 * and the reports for programs keep that. A report for people uses one of the two names below. */
#ifndef COVFOLD_PATH_NAMES_H
#define COVFOLD_PATH_NAMES_H

#include "base/arena.h"

/* The directories of a run. They are absolute. */
struct places {
	struct span working_directory;
	struct span checkout; /* the top of the repository, or else the working directory */
	struct span root;     /* of the sources' relative paths; may be empty */
	bool ignore_case;     /* the data then has its paths in lower case, until the reduce */
};

static inline struct span places_project(const struct places *places)
{
	return places->root.size > 0 ? places->root : places->checkout;
}

/* The path from places_project(), if the source lies below that. */
struct span name_in_project(const struct places *places, struct span path);

/* The path from the top of the repository, as a diff has it; or `path` itself if that is not known.
 * `prefix` is what the data has in place of the checkout, with a final slash, or is empty. */
struct span name_in_repository(const struct places *places, struct span prefix, struct span path,
			       struct arena *arena);

/* A name that opens the file from the working directory. `location` is where the source with this
 * path is sought. It is `path` itself if that is absolute, or the file is not there. */
struct span name_from_here(const struct places *places, struct span path, const char *location,
			   struct arena *arena);

/* `path` in the form that the data has before the reduce. */
struct span places_fold_case(const struct places *places, struct span path, struct arena *arena);

#endif
