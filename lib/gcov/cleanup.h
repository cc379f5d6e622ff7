/* Tells the branches that C++ exceptions bring about from those of the source, by the flow graph.
 *
 * An `if` in a handler is reached only by an exception too, but so is all of its line. Clean-up
 * lies on the line whose temporaries it destroys, and takes more exceptions to reach than the
 * rest of that line. */
#ifndef COVFOLD_GCOV_CLEANUP_H
#define COVFOLD_GCOV_CLEANUP_H

#include "gcov/object.h"

enum branch_cause {
	CAUSE_SOURCE,
	CAUSE_THROW,     /* a call that may throw */
	CAUSE_COROUTINE, /* the choice of where to resume */
	CAUSE_CLEAN_UP,  /* a test of whether something is to be destroyed */
};

/* Sets object->is_thrown. Fails as object_prepare() does, which it calls for every function. */
bool cleanup_find_thrown_lines(struct object *object, struct error *error);

/* For each attachment, in the object's arena. Its functions must all be prepared. */
const enum branch_cause *cleanup_find_causes(const struct object *object);

#endif
