/* Which files the C and C++ sources of a tree include. A file is known by its name alone, whatever
 * its directory. The sources are read at most once, and only when that is asked. */
#ifndef COVFOLD_PATH_INCLUDES_H
#define COVFOLD_PATH_INCLUDES_H

#include "base/table.h"
#include "base/vector.h"

/* Set the root, and zero the rest. */
struct includes {
	struct span root; /* it ends in NUL */
	bool was_read;
	struct table names;
	struct arena arena;
};

/* Whether a file looks like C and is included, though its name is not that of a header. `path` ends
 * in NUL. */
bool includes_have_odd(struct includes *includes, struct span path);

/* Appends the paths, from the root, of the translation units that include the file, also through
 * others. They last as long as the includes. */
void includes_find_units(struct includes *includes, struct span path, string_list *units);

static inline void includes_free(struct includes *includes)
{
	arena_free(&includes->arena);
}

#endif
