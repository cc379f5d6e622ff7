/* Cuts tracefile inputs into the units that workers read. */
#ifndef COVFOLD_INPUT_TRACEFILE_SPLIT_H
#define COVFOLD_INPUT_TRACEFILE_SPLIT_H

#include "input/tracefile/find.h"

/* A plain file that is large beside the others becomes several units. A test name holds until
 * the next, so the workers first look for the last one in each. */
bool parts_make_tasks(const struct tracefile_inputs *inputs, struct driver *driver,
		      struct task_list *tasks);

#endif
