/* The files that the C and C++ sources of a tree include, although their names are not those of
 * headers. The sources are read at most once, and only when a file is asked about that looks like
 * C. */
#ifndef COVFOLD_PATH_INCLUDES_H
#define COVFOLD_PATH_INCLUDES_H

#include "base/table.h"

/* Set the root, and zero the rest. */
struct odd_includes {
	struct span root; /* it ends in NUL */
	bool was_read;
	struct table names; /* without their directories */
	struct arena arena;
};

/* `path` ends in NUL. */
bool odd_includes_have(struct odd_includes *includes, struct span path);

static inline void odd_includes_free(struct odd_includes *includes)
{
	arena_free(&includes->arena);
}

#endif
