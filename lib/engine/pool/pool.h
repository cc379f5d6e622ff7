/* The pool: long-lived worker processes that run passes of tasks.
 *
 * Workers are forked once, so start the pool while the coordinator is small, and after setting
 * up whatever its jobs' contexts point to. With one worker there is no fork, and the coordinator
 * runs the tasks itself.
 *
 * A worker that dies is replaced, and what it had not committed is dealt out again.
 *
 * Each worker gets an equal share of the memory budget. One that outgrows its share exits. Its
 * task, and all that weigh as much, then wait until the others are done, and run with half as
 * many workers, down to one. */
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
	problem_list *problems; /* gets those of the workers and of the pool itself */

	/* Once this is set, pool_run() fails with ERROR_INTERRUPTED. May be NULL. */
	const volatile sig_atomic_t *stop;

	/* Called a few times a second while a pass runs. May be NULL. */
	void (*watch)(void *watcher, const struct progress_sample *sample);
	void *watcher;
};

/* NULL on failure. If the system or the budget will not give all the workers, there are fewer and
 * a problem. From here until pool_stop(), the coordinator's memory is limited too.
 *
 * If a trace is open, it has a lane for each worker that was asked for, and the coordinator is in
 * a span of STEP_SERIAL. */
struct pool *pool_start(const struct pool_options *options, struct error *error);

/* Returns when every task is committed and every message received. After a failure the pool
 * can only be stopped. */
bool pool_run(struct pool *pool, const struct pass *pass, const struct task_list *tasks,
	      struct error *error);

/* Between passes: ends the idle workers and waits for them. The next pass forks new ones, which
 * see the coordinator's memory as it is then. What the old ones committed stays in the spools. */
void pool_renew_workers(struct pool *pool);

/* For the coordinator's memory handler: says what did not fit. */
void pool_explain_shortage(struct pool *pool, size_t wanted, struct error *error);

/* With the number of workers that there are slots for. */
const struct pool_options *pool_options(const struct pool *pool);

const struct spools *pool_spools(const struct pool *pool);

/* The coordinator's own spool. */
struct spool *pool_spool(struct pool *pool);

/* After the last pass: sends the workers away, without waiting, and closes the spools. */
bool pool_finish(struct pool *pool, struct error *error);

/* Ends the workers, waits for them and frees the pool, which may be NULL. */
void pool_stop(struct pool *pool);

#endif
