/* Paths as text. Nothing here looks at the file system, so `link/..` is removed like `dir/..`. */
#ifndef COVFOLD_BASE_PATH_H
#define COVFOLD_BASE_PATH_H

#include "base/arena.h"
#include "base/span.h"

static inline bool path_is_absolute(struct span path)
{
	return path.size > 0 && path.data[0] == '/';
}

/* Whether it is absolute on Windows: it has a drive letter, or begins with two backslashes. */
static inline bool path_is_windows(struct span path)
{
	return span_starts_with(path, SPAN("\\\\")) ||
	       (path.size > 2 && to_lower(path.data[0]) >= 'a' && to_lower(path.data[0]) <= 'z' &&
		path.data[1] == ':' && (path.data[2] == '/' || path.data[2] == '\\'));
}

/* Whether it means the same in any working directory, here or on Windows. */
static inline bool path_is_full(struct span path)
{
	return path_is_absolute(path) || path_is_windows(path);
}

/* This link leads to another place in every process, so a `..` after it is never removed. */
#define PROC_CWD SPAN("/proc/self/cwd")

/* `path` without `.`, `dir/..`, and doubled or final slashes. A relative path keeps its leading
 * `..` components, and is "." if nothing is left. The result ends in NUL. */
struct span path_normalize(struct arena *arena, struct span path);

/* `name` if it is absolute, or else `directory/name`, normalized. */
struct span path_resolve(struct arena *arena, struct span directory, struct span name);

/* The same as path_normalize(), after turning backslashes into slashes. */
struct span path_from_windows(struct arena *arena, struct span path);

/* The last component. */
struct span path_name(struct span path);

/* All but the last component: "/" for "/a" and for "/", and "." for "a". */
struct span path_directory(struct span path);

/* What follows the last dot of the last component; empty if there is none. */
struct span path_extension(struct span path);

/* Whether `path` lies below `directory`, both normalized. If so, *rest is the part below. */
bool path_below(struct span path, struct span directory, struct span *rest);

/* The same, but a directory also holds itself. */
bool path_holds(struct span directory, struct span path);

/* The deepest directory that holds both normalized paths, as the beginning of `a`. It is empty if
 * there is none. */
struct span path_common(struct span a, struct span b);

/* How many last components two normalized paths share. They are taken off *a and *b. */
size_t path_cut_common_end(struct span *a, struct span *b);

/* The size of the whole components that two paths end in, as they stand: they need not be
 * normalized, and a backslash parts components too. */
size_t path_common_end(struct span a, struct span b);

static inline bool path_ends_with(struct span path, struct span end)
{
	return path_common_end(path, end) == end.size;
}

static inline bool is_path_separator(char c)
{
	return c == '/' || c == '\\';
}

#endif
