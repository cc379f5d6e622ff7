/* Worker processes, as the coordinator sees them.
 *
 * Each has a socket. A byte to the worker starts a round; a byte back says that it has run out
 * of tasks and committed; the end of the stream says that it is dead. A worker that fails, or
 * outgrows its share of memory, says so on its slot and exits. No worker outlives the coordinator.
 */
#ifndef COVFOLD_ENGINE_POOL_PROCESS_H
#define COVFOLD_ENGINE_POOL_PROCESS_H

#include <sys/types.h>

#include "engine/pool/spool.h"
#include "engine/pool/task_table.h"

struct process {
	pid_t pid; /* 0 while there is none */
	int socket;
	bool busy;
};

/* Forks the worker of `slot`. `all` has one entry a slot. On failure, errno says why. */
bool process_start(struct process *all, uint32_t slot, struct task_table *table,
		   const struct spools *spools);

void process_begin_round(struct process *process);

/* Call this when the socket is readable. Returns false if the worker is dead. */
bool process_end_round(struct process *process);

/* Tells the worker to end, or kills it if it is busy. It does not wait. A worker that `discards`
 * frees the pages of its spool first, which would all be left to the last process otherwise. */
void process_dismiss(struct process *process, bool discards);

/* Waits for a dead or dismissed worker, and gives its wait status. */
int process_reap(struct process *process);

/* The resident memory of a process, in bytes; 0 if it is not to be had. */
uint64_t process_memory(pid_t pid);

#endif
