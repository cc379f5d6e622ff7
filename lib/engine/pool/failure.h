/* Worker failures: decides whether a pass can go on after one, and words the message. */
#ifndef COVFOLD_ENGINE_POOL_FAILURE_H
#define COVFOLD_ENGINE_POOL_FAILURE_H

#include <sys/types.h>

#include "engine/pool/budget.h"
#include "engine/pool/task_table.h"
#include "model/problem.h"

/* The failures of one pass. Set the first two fields and zero the rest. */
struct failures {
	const struct pass *pass;
	const struct task_table *table;
	uint32_t deaths;
	VECTOR(uint32_t) suspects; /* tasks that were running when a worker died */
};

/* Turns a wait status into words such as "was killed by signal 9 (Killed)". */
void failure_describe_death(int status, char *text, size_t size);

/* Records that the worker of `slot` crashed or was killed; `death` says how. Adds a problem. Fails
 * instead if the same task has already killed a worker, or if workers keep dying. */
bool failure_note_death(struct failures *failures, uint32_t slot, pid_t pid, const char *death,
			problem_list *problems, struct error *error);

/* Sets the error for a task that does not fit even with the whole budget. The coordinator holds
 * `held` bytes. */
void failure_task_too_large(const struct failures *failures, uint32_t slot,
			    const struct budget *budget, uint64_t held, struct error *error);

/* Sets the error for a coordinator that asked for `wanted` bytes, more than the budget. */
void failure_coordinator_too_large(const struct budget *budget, uint64_t wanted,
				   struct error *error);

void failures_free(struct failures *failures);

#endif
