/* Paths as text. Nothing here looks at the file system, so `link/..` is removed like `dir/..`. */
#ifndef COVFOLD_BASE_PATH_H
#define COVFOLD_BASE_PATH_H

#include "base/arena.h"
#include "base/span.h"

static inline bool path_is_absolute(struct span path)
{
	return path.size > 0 && path.data[0] == '/';
}

/* This link leads to another place in every process, so a `..` after it is never removed. */
#define PROC_CWD SPAN("/proc/self/cwd")

/* `path` without `.`, `dir/..`, and doubled or final slashes. A relative path keeps its leading
 * `..` components, and is "." if nothing is left. The result ends in NUL. */
struct span path_normalize(struct arena *arena, struct span path);

/* `name` if it is absolute, or else `directory/name`, normalized. */
struct span path_resolve(struct arena *arena, struct span directory, struct span name);

/* The last component. */
struct span path_name(struct span path);

/* All but the last component: "/" for "/a" and for "/", and "." for "a". */
struct span path_directory(struct span path);

/* What follows the last dot of the last component; empty if there is none. */
struct span path_extension(struct span path);

/* Whether `path` lies below `directory`, both normalized. If so, *rest is the part below. */
bool path_below(struct span path, struct span directory, struct span *rest);

#endif
