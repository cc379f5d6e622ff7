/* Worker processes, as the coordinator sees them.
 *
 * Each has a socket. The coordinator sends a byte to start a round, and the worker sends one back
 * when it has run out of tasks and has committed. The end of the stream means that the worker is
 * dead. A worker whose task fails, or that exceeds its share of memory, records that in its slot
 * and exits. No worker outlives the coordinator. */
#ifndef COVFOLD_ENGINE_POOL_PROCESS_H
#define COVFOLD_ENGINE_POOL_PROCESS_H

#include <sys/types.h>

#include "engine/pool/spool.h"
#include "engine/pool/task_table.h"

struct process {
	pid_t pid; /* 0 while there is none */
	int socket;
	bool busy;
	bool was_killed; /* by process_dismiss() */
};

/* Sets a function that process_reap() calls for each worker that crashed or was killed from
 * outside, with its wait status. The pool recovers from such deaths, so tests need this to see
 * them. */
void process_observe_crashes(void (*observer)(int status));

/* Forks the worker of `slot`. `all` has one entry per slot. Sets errno on failure. */
bool process_start(struct process *all, uint32_t slot, struct task_table *table,
		   const struct spools *spools);

void process_begin_round(struct process *process);

/* Call this when the socket is readable. Returns false if the worker is dead. */
bool process_end_round(struct process *process);

/* Tells the worker to exit, or kills it if it is busy. Does not wait. With `empties_spool`, the
 * worker first truncates its spool; otherwise the last process to exit frees the pages of all
 * spools alone. */
void process_dismiss(struct process *process, bool empties_spool);

/* Waits for a dead or dismissed worker, and returns its wait status. */
int process_reap(struct process *process);

/* Returns the resident memory of a process in bytes, or 0 if it cannot be read. */
uint64_t process_memory(pid_t pid);

#endif
