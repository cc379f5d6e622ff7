/* What the end of a worker means for the pass: whether it goes on, and what the user is told. */
#ifndef COVFOLD_ENGINE_POOL_FAILURE_H
#define COVFOLD_ENGINE_POOL_FAILURE_H

#include <sys/types.h>

#include "engine/pool/budget.h"
#include "engine/pool/task_table.h"
#include "model/problem.h"

/* The record of one pass. Set the first two and zero the rest. */
struct failures {
	const struct pass *pass;
	const struct task_table *table;
	uint32_t deaths;
	VECTOR(uint32_t) suspects; /* tasks that were running when a worker died */
};

/* For a worker that was killed or crashed, with the wait `status`. Adds a problem, or fails if its
 * task has killed before or if workers keep dying. */
bool failure_note_death(struct failures *failures, uint32_t slot, pid_t pid, int status,
			problem_list *problems, struct error *error);

/* Sets the error for a task that outgrew all the memory that the budget can give, beside the
 * `held` bytes of the coordinator. */
void failure_task_too_large(const struct failures *failures, uint32_t slot,
			    const struct budget *budget, uint64_t held, struct error *error);

/* Likewise if it is the coordinator that `wanted` too much. */
void failure_coordinator_too_large(const struct budget *budget, uint64_t wanted,
				   struct error *error);

void failures_free(struct failures *failures);

#endif
