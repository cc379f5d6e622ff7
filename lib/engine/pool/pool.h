/* The pool: long-lived worker processes that run passes of tasks.
 *
 * Workers are forked when the pool starts, so start it while the coordinator is small, and after
 * setting up the contexts of its jobs. With one worker there is no fork, and the coordinator runs
 * the tasks itself.
 *
 * A pass runs in rounds. In each, the pending tasks are distributed and the workers run until none
 * is left. A worker that dies is replaced, and the tasks that it had not committed wait for the
 * next round.
 *
 * Each worker gets an equal share of the memory budget, and exits if it exceeds that. Its task, and
 * all that weigh as much, are deferred until the others are done. They then run with half as many
 * workers, and so on down to one. */
#ifndef COVFOLD_ENGINE_POOL_POOL_H
#define COVFOLD_ENGINE_POOL_POOL_H

#include <signal.h>

#include "engine/pool/budget.h"
#include "engine/pool/pass.h"
#include "engine/pool/progress.h"
#include "engine/pool/spool.h"
#include "model/problem.h"

enum { MOST_WORKERS = 1024 };

struct pool_options {
	uint32_t workers; /* 1 to MOST_WORKERS */
	const char *temporary_directory;
	struct budget budget;
	problem_list *problems; /* collects the problems of the workers and of the pool */

	/* Once this is set, pool_run() fails with ERROR_INTERRUPTED. May be NULL. */
	const volatile sig_atomic_t *stop;

	/* Called a few times a second while a pass runs; and by the pool's user with no sample,
	 * to take what it shows off the screen. May be NULL. */
	void (*watch)(void *watcher, const struct progress_sample *sample);
	void *watcher;
};

/* Returns NULL on failure. If the system or the budget does not allow all the workers, the pool
 * starts fewer and adds a problem. From here until pool_stop(), the coordinator's memory is limited
 * too.
 *
 * If a trace is open, it must have a lane for each worker that was asked for, and the coordinator
 * must be in a span of STEP_SERIAL. */
struct pool *pool_start(const struct pool_options *options, struct error *error);

/* Returns when every task is committed and every message received. After a failure the pool
 * can only be stopped. */
bool pool_run(struct pool *pool, const struct pass *pass, const struct task_list *tasks,
	      struct error *error);

/* Between passes: ends the idle workers and waits for them. The next pass forks new ones, which
 * see the coordinator's memory as it is then. What the old ones committed stays in the spools. */
void pool_renew_workers(struct pool *pool);

/* What the coordinator may need from now on, for the message if it runs short. */
void pool_expect_need(struct pool *pool, uint64_t bytes);

/* For the coordinator's memory handler: sets an error that says what did not fit. */
void pool_explain_shortage(struct pool *pool, size_t wanted, struct error *error);

/* Returns the options, with `workers` lowered to the number of slots. */
const struct pool_options *pool_options(const struct pool *pool);

const struct spools *pool_spools(const struct pool *pool);

/* The coordinator's own spool. */
struct spool *pool_spool(struct pool *pool);

/* After the last pass: tells the workers to exit, without waiting for them, and closes the
 * spools. */
bool pool_finish(struct pool *pool, struct error *error);

/* Ends the workers, waits for them and frees the pool, which may be NULL. */
void pool_stop(struct pool *pool);

#endif
