/* A worker: takes tasks from the task table, runs them, and commits what they made.
 *
 * Nothing that a worker writes, sends or reports counts until it commits. If it dies first, the
 * tasks are done again by another, and their results arrive exactly once. */
#ifndef COVFOLD_ENGINE_POOL_WORKER_H
#define COVFOLD_ENGINE_POOL_WORKER_H

#include "engine/pool/prefetch.h"
#include "engine/pool/spool.h"
#include "engine/pool/task_table.h"
#include "model/problem.h"

struct worker {
	/* For tasks to use */
	struct spool spool;
	struct span shared;    /* of the current pass */
	struct buffer scratch; /* emptied before each task */
	struct prefetch prefetch;
	problem_list problems; /* they reach the coordinator with the next commit */

	struct task_table *table;
	struct buffer outbox;
	bool is_low_on_memory; /* of memory, and that is why it commits */
	bool dirty;            /* there are tasks to commit */

	/* Set if the worker is the coordinator itself, which has other duties too. */
	bool (*poll)(void *poll_context, struct error *error);
	void *poll_context;
};

/* Sends the coordinator one message, made of two parts. */
void worker_send(struct worker *worker, struct span head, struct span tail);

/* Commits every task so far. The pool does this when the tasks run out; a task may do it as its
 * last step, and is then committed too. */
bool worker_commit(struct worker *worker, struct error *error);

/* A task that works on one thing after another names each, with a generous estimate of the memory
 * that it needs, for the message if the worker dies there. */
void worker_begin(struct worker *worker, struct span subject, uint64_t need);

/* A long task calls this now and then. It fails if the run is to end. */
static inline bool worker_poll(struct worker *worker, struct error *error)
{
	return !worker->poll || worker->poll(worker->poll_context, error);
}

/* The rest is for the pool. */

/* The worker of a slot goes on from where that slot's spool was last committed. */
struct worker worker_for_slot(struct task_table *table, const struct spools *spools, uint32_t slot);

/* Gives back the memory of the worker and of its job. */
void worker_release(struct worker *worker);

/* Runs tasks until none is left, within what memory_left() gives it to begin with. */
bool worker_drain(struct worker *worker, struct error *error);

/* Hands over what the worker of `slot` has committed since its mark was at `since`. */
bool worker_collect(const struct task_table *table, const struct spools *spools, uint32_t slot,
		    uint64_t since, const struct pass *pass, problem_list *problems,
		    struct error *error);

#endif
