/* The board: the shared memory through which the coordinator and its workers run a pass.
 *
 * It holds a seat for each worker and, for the current pass, the tasks and the ledger. The
 * ledger says whether each task is pending, taken or committed. Taking a task writes down the
 * worker and how far that worker's spool was committed then. Once that mark moves on, the task
 * is committed: so one atomic store commits a run together with all of its tasks and messages.
 *
 * The part for the pass is a file in memory, so that it can grow after the workers are forked. */
#ifndef COVFOLD_ENGINE_BOARD_H
#define COVFOLD_ENGINE_BOARD_H

#include "engine/deque.h"
#include "engine/pass.h"

#define NO_TASK UINT32_MAX

/* Why a worker exited of its own accord. */
enum parting { PARTING_NONE, PARTING_FAILED, PARTING_OUTGROWN };

struct seat {
	_Alignas(128) struct deque deque;
	_Atomic uint64_t committed; /* the size of the part of its spool that counts */
	_Atomic uint32_t running;   /* a task, or NO_TASK */

	/* What the latest task was at, for when the worker is gone */
	uint32_t latest;    /* or NO_TASK */
	uint64_t need;      /* as in struct task */
	char subject[1024]; /* empty unless the task named one */

	_Atomic enum parting parting; /* set last */
	struct error failure;
	uint64_t wanted; /* how much memory a worker that outgrew its share asked for, in all */
};

/* What holds for the current round. */
struct terms {
	uint64_t share;             /* of memory, for each worker */
	_Atomic uint64_t too_heavy; /* tasks of this weight and more are left pending */
};

enum task_state { TASK_PENDING, TASK_TAKEN, TASK_COMMITTED };

struct board {
	struct seat *seats;
	uint32_t seat_count;
	int fd;

	/* This process's view of the current pass */
	void *mapping;
	size_t mapping_size;
	struct job job;
	bool tasks_are_files;
	struct terms *terms;
	struct span shared;
	uint32_t task_count;
	_Atomic uint64_t *ledger;
	const struct task *tasks;
	uint32_t *order; /* the array that the deques are ranges of */
	const char *descriptions;
};

/* Call board_close() even if this fails. */
bool board_open(struct board *board, uint32_t seat_count, struct error *error);
void board_close(struct board *board);

/* The coordinator puts up a pass, with every task pending. No worker may be running. */
bool board_post(struct board *board, const struct pass *pass, const struct task_list *list,
		struct error *error);

/* Empties the board after a pass. The views that workers have of it must not be used again. */
void board_clear(struct board *board);

/* A worker catches up with the latest board_post(). */
bool board_view(struct board *board, struct error *error);

/* Deals the pending tasks that are not too heavy to the deques of the given seats, and says how
 * many there were. The few outsize ones go first, largest first. The rest keep their order, in
 * runs of equal weight, because neighbours tend to share what they add to a fold table. */
uint32_t board_deal(struct board *board, const uint32_t *seats, uint32_t count);

/* Draws a task from the seat's own deque, or else steals from the fullest. It is still pending. */
bool board_draw(struct board *board, uint32_t seat, uint32_t *task);

/* Enters a task in the ledger as taken, so that the seat's next commit includes it. */
void board_take(struct board *board, uint32_t seat, uint32_t task);

/* Makes pending again all that a dead worker had taken but not committed. */
void board_release(struct board *board, uint32_t seat);

bool board_is_done(const struct board *board);
enum task_state board_state(const struct board *board, uint32_t task);
struct span board_description(const struct board *board, uint32_t task);

#endif
