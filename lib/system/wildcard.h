/* Expands the shell's wildcards in a path. glob() would do, but it drops errors: a directory that
 * it cannot search, or cannot read to its end, looks like one with no match. */
#ifndef COVFOLD_SYSTEM_WILDCARD_H
#define COVFOLD_SYSTEM_WILDCARD_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

/* Whether `name` has wildcards and no file has that very name. */
bool wildcard_is_pattern(const char *name);

/* Appends the matching paths in byte order; they live in `arena`. If a directory cannot be read, it
 * still appends what it can find, and fails with an ERROR_UNREADABLE that names one such path. */
bool wildcard_expand(const char *pattern, string_list *matches, struct arena *arena,
		     struct error *error);

#endif
