/* The pool: long-lived worker processes that run passes of tasks.
 *
 * Workers are forked once, so start the pool while the coordinator is small, and after setting
 * up whatever its jobs' contexts point to. With one worker there is no fork, and the coordinator
 * runs the tasks itself.
 *
 * A worker that dies is replaced, and what it had not committed is dealt out again. */
#ifndef COVFOLD_ENGINE_POOL_H
#define COVFOLD_ENGINE_POOL_H

#include <signal.h>

#include "engine/pass.h"
#include "engine/progress.h"
#include "engine/spool.h"

enum { MOST_WORKERS = 1024 };

struct pool_options {
	uint32_t workers; /* 1 to MOST_WORKERS */
	const char *temporary_directory;
	problem_list *problems; /* gets those of the workers and of the pool itself */

	/* Once this is set, pool_run() fails with PROBLEM_INTERRUPTED. May be NULL. */
	const volatile sig_atomic_t *stop;

	/* Called a few times a second while a pass runs. May be NULL. */
	void (*watch)(void *watcher, const struct progress_sample *sample);
	void *watcher;
};

/* NULL on failure. If the system will not give all the workers, there are fewer and a problem. */
struct pool *pool_start(const struct pool_options *options, struct error *error);

/* Returns when every task is committed and every message received. After a failure the pool
 * can only be stopped. */
bool pool_run(struct pool *pool, const struct pass *pass, const struct task_list *tasks,
	      struct error *error);

const struct pool_options *pool_options(const struct pool *pool);
const struct spools *pool_spools(const struct pool *pool);

/* Ends the workers, waits for them and frees the pool, which may be NULL. */
void pool_stop(struct pool *pool);

#endif
