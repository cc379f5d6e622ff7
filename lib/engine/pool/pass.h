/* A pass: a list of tasks, and what to do with each. The pool runs one pass at a time. */
#ifndef COVFOLD_ENGINE_POOL_PASS_H
#define COVFOLD_ENGINE_POOL_PASS_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"
#include "profile/trace.h"

struct worker;

struct task {
	uint64_t end;    /* offset of the end of its description, which follows the previous one */
	uint64_t weight; /* an estimate of its cost */
	uint64_t need;   /* a generous estimate of the memory that it needs; 0 if unknown */
};

/* Zero it to begin. Append a task's description to `descriptions`, then call tasks_end(). */
struct task_list {
	struct buffer descriptions;
	VECTOR(struct task) tasks;
};

static inline void tasks_end_needing(struct task_list *list, uint64_t weight, uint64_t need)
{
	*vector_push(&list->tasks) = (struct task){ list->descriptions.size, weight, need };
}

static inline void tasks_end(struct task_list *list, uint64_t weight)
{
	tasks_end_needing(list, weight, 0);
}

static inline void tasks_free(struct task_list *list)
{
	buffer_free(&list->descriptions);
	vector_free(&list->tasks);
}

/* What the workers do with each task. A task is run again if its worker dies, so any effect outside
 * the worker's spool and messages must be safe to repeat. A failure ends the whole run. */
struct job {
	bool (*run)(struct worker *worker, void *context, struct span task, struct error *error);

	/* Called before each commit, to write out what `run` has held back. May be NULL. */
	bool (*flush)(struct worker *worker, void *context, struct error *error);

	/* Called after a commit, when memory is low or the tasks have run out, to free what `run`
	 * keeps between tasks. May be NULL. */
	void (*release)(void *context);

	/* Called for a task that this worker is likely to run soon; see prefetch.h. May be NULL. */
	void (*prefetch)(struct span task);

	/* Each worker has its own copy of this data, made when it was forked, which may be as early
	 * as pool_start(). Anything newer must travel in the task or in the pass's `shared`. */
	void *context;

	enum step step; /* what a task is, in a trace */
};

struct pass {
	struct job job;
	struct span shared; /* workers see a copy */

	const char *activity; /* for progress and errors: "reading" */
	const char *noun;     /* what a task is: "objects" */
	bool tasks_are_files; /* each description begins with a path and a NUL */

	/* Estimates the memory for a task that did not fit, for the error message. May be NULL. */
	uint64_t (*estimate_memory)(struct span task);

	/* Called in the coordinator, once all tasks are done, for each message that workers sent
	 * and committed. The order is arbitrary. May be NULL if they send none. */
	void (*receive)(void *receiver, struct span message);
	void *receiver;
};

#endif
