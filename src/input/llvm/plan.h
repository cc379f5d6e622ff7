/* Cuts LLVM's data into units: for this run's shard, small enough for a worker's memory, and many
 * enough for all the workers. */
#ifndef COVFOLD_INPUT_LLVM_PLAN_H
#define COVFOLD_INPUT_LLVM_PLAN_H

#include "input/llvm/find.h"

/* The files have been paired. */
void llvm_plan(const struct llvm_files *files, const struct input_context *context,
	       struct input_plan *plan);

#endif
