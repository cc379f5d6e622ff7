/* The input format of gcov's data. A unit is a notes file with all of its counts files. */
#ifndef COVFOLD_INPUT_GCOV_READ_H
#define COVFOLD_INPUT_GCOV_READ_H

#include "input/gcov/find.h"

/* Makes the format read just this unit, which is one of `files`, and look for nothing. Both must
 * outlive it. `self` is from inputs_state(). */
void gcov_read_only(void *self, const struct gcov_files *files, const struct unit *unit);

#endif
