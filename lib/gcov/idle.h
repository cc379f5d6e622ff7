/* Idle functions: those that did not run, and list no line that one which ran lists too.
 *
 * Most functions of most objects are idle: the tests did not reach them, or the linker took another
 * object's copy. Their lines are 0, and they cannot change the count of any other. So where only
 * lines and functions are wanted, they need no layout, and their lines are just marked. */
#ifndef COVFOLD_GCOV_IDLE_H
#define COVFOLD_GCOV_IDLE_H

#include "gcov/object.h"

/* Returns a flag for each function. It may miss a few. `counts` is NULL if nothing ran. */
const bool *idle_find(const struct notes *notes, const struct function_counts *counts,
		      struct arena *arena);

/* Adds the lines of the idle functions at 0. */
void idle_fold_lines(const struct object *object, const struct object_target *target);

#endif
