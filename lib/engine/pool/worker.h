/* A worker: takes tasks from the task table, runs them, and commits their results.
 *
 * Nothing that a worker writes, sends or reports counts until it commits. If it dies first, another
 * worker runs the tasks again, so each result arrives exactly once. */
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
	problem_list problems; /* sent with the next commit; see also worker_drain() */

	struct task_table *table;
	struct buffer outbox;
	bool is_low_on_memory; /* set during a commit that low memory forced */
	bool has_uncommitted;

	/* Set if the coordinator runs the tasks itself; see worker_poll(). */
	bool (*poll)(void *poll_context, struct error *error);
	void *poll_context;
};

/* Sends the coordinator one message, made of two parts. */
void worker_send(struct worker *worker, struct span head, struct span tail);

/* Commits every task so far. The pool does this when the tasks run out; a task may do it as its
 * last step, and is then committed too. */
bool worker_commit(struct worker *worker, struct error *error);

/* A task that handles many things calls this before each one, with its name and a generous estimate
 * of the memory that it needs. They go into the message if the worker dies there. */
void worker_begin(struct worker *worker, struct span subject, uint64_t need);

/* A long task calls this now and then, so that a coordinator that runs it can show progress and
 * notice a signal. Fails if the run is to end. */
static inline bool worker_poll(struct worker *worker, struct error *error)
{
	return !worker->poll || worker->poll(worker->poll_context, error);
}

/* The rest is for the pool. */

/* Returns a worker that appends to the slot's spool from its last commit on. */
struct worker worker_for_slot(struct task_table *table, const struct spools *spools, uint32_t slot);

/* Frees the memory of the worker and of its job. */
void worker_release(struct worker *worker);

/* Runs tasks until none is left. The worker may use what memory_left() returns at the start. Fails
 * as soon as a task adds a problem that ends the run. */
bool worker_drain(struct worker *worker, struct error *error);

/* In the coordinator: delivers the messages and problems that the worker of `slot` has committed
 * beyond the spool offset `since`. */
bool worker_collect(const struct task_table *table, const struct spools *spools, uint32_t slot,
		    uint64_t since, const struct pass *pass, problem_list *problems,
		    struct error *error);

#endif
