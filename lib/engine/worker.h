/* A worker: takes tasks from the board, runs them, and commits what they made.
 *
 * Nothing that a worker writes, sends or reports counts until it commits. If it dies first, the
 * tasks are done again by another, and their results arrive exactly once. */
#ifndef COVFOLD_ENGINE_WORKER_H
#define COVFOLD_ENGINE_WORKER_H

#include "engine/board.h"
#include "engine/spool.h"

struct worker {
	/* For tasks to use */
	struct spool spool;
	struct span shared;    /* of the current pass */
	struct buffer scratch; /* emptied before each task */
	problem_list problems; /* they reach the coordinator with the next commit */

	struct board *board;
	struct buffer outbox;
	bool dirty; /* there are tasks to commit */
};

/* Sends the coordinator one message, made of two parts. */
void worker_send(struct worker *worker, struct span head, struct span tail);

/* Commits every task so far. The pool does this when the tasks run out; a task may do it as its
 * last step, and is then committed too. */
bool worker_commit(struct worker *worker, struct error *error);

/* The rest is for the pool. */

/* The worker of a seat goes on from where that seat's spool was last committed. */
struct worker worker_for_seat(struct board *board, const struct spools *spools, uint32_t seat);
void worker_free(struct worker *worker);

/* Runs tasks until none is left. `between`, unless NULL, is called after each, and may fail. */
bool worker_drain(struct worker *worker, bool (*between)(void *context, struct error *error),
		  void *context, struct error *error);

/* Hands over what the worker of `seat` has committed since its mark was at `since`. */
bool worker_collect(const struct board *board, const struct spools *spools, uint32_t seat,
		    uint64_t since, const struct pass *pass, problem_list *problems,
		    struct error *error);

#endif
