/* What the end of a worker means for the pass: whether it goes on, and what the user is told. */
#ifndef COVFOLD_ENGINE_INQUEST_H
#define COVFOLD_ENGINE_INQUEST_H

#include <sys/types.h>

#include "engine/board.h"
#include "engine/budget.h"

/* The record of one pass. Set the first two and zero the rest. */
struct inquest {
	const struct pass *pass;
	const struct board *board;
	uint32_t deaths;
	VECTOR(uint32_t) suspects; /* tasks that were running when a worker died */
};

/* For a worker that was killed or crashed, with the wait `status`. Adds a problem, or fails if its
 * task has killed before or if workers keep dying. */
bool inquest_death(struct inquest *inquest, uint32_t seat, pid_t pid, int status,
		   problem_list *problems, struct error *error);

/* Sets the error for a task that outgrew all the memory that the budget can give, beside the
 * `held` bytes of the coordinator. */
void inquest_too_large(const struct inquest *inquest, uint32_t seat, const struct budget *budget,
		       uint64_t held, struct error *error);

/* Likewise if it is the coordinator that `wanted` too much. */
void inquest_coordinator(const struct budget *budget, uint64_t wanted, struct error *error);

void inquest_free(struct inquest *inquest);

#endif
