/* Cuts tracefile inputs into the units that workers read. */
#ifndef COVFOLD_INPUT_TRACEFILE_SPLIT_H
#define COVFOLD_INPUT_TRACEFILE_SPLIT_H

#include "input/tracefile/find.h"

/* A plain file that is large beside the others becomes several units. A test name holds until
 * the next, so the workers first look for the last one in each. */
bool tracefiles_split(const struct tracefile_list *inputs, const struct input_context *context,
		      struct task_list *tasks, struct error *error);

#endif
