/* Cuts LLVM's data into units: for this run's shard, small enough for a worker's memory, and many
 * enough for all the workers. */
#ifndef COVFOLD_LLVM_CUTTING_H
#define COVFOLD_LLVM_CUTTING_H

#include "llvm/survey.h"
#include "llvm/unit.h"

struct llvm_cutting {
	uint32_t shard;  /* from 1 */
	uint32_t shards; /* 0 for the whole */
	bool takes_idle; /* the modules that have no profile */
	uint32_t workers;
	uint32_t most_parts;  /* of one module */
	uint64_t most_memory; /* for one unit */
	void (*add)(void *context, const struct llvm_unit *unit, uint64_t weight, uint64_t memory);
	void *context;
};

/* Both are for a survey that has been paired. */
void llvm_cut(const struct llvm_survey *survey, const struct llvm_cutting *cutting);

/* A flag for each module, which says whether it has a profile. The caller frees it. */
bool *llvm_modules_that_ran(const struct llvm_survey *survey);

#endif
