/* Cuts tracefile inputs into the units that workers read. */
#ifndef COVFOLD_SRC_PARTS_H
#define COVFOLD_SRC_PARTS_H

#include "operands.h"

/* A plain file that is large beside the others becomes several units. A test name holds until
 * the next, so the workers first look for the last one in each. */
bool parts_make_tasks(const struct tracefile_inputs *inputs, struct runner *runner,
		      struct task_list *tasks);

#endif
