/* lcov's geninfo_unexecuted_blocks: a line record counts 0 if it has no branches and some ordinary
 * block that lists it did not run. Only the gcov of GCC 8 and later reports such blocks, and lcov
 * heeds them only from GCC 9 on. Everything lives in the object's arena. */
#ifndef COVFOLD_GCOV_UNEXECUTED_H
#define COVFOLD_GCOV_UNEXECUTED_H

#include "gcov/object.h"

struct unexecuted {
	struct object *object;
	bool *has_branches; /* by record; NULL if the format marks no such lines */
};

/* Fails as object_prepare() does. */
bool unexecuted_start(struct unexecuted *unexecuted, struct object *object, struct error *error);

/* Call this between object_count() and object_add_latest(). */
void unexecuted_apply(const struct unexecuted *unexecuted);

#endif
