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

struct seat {
	_Alignas(128) struct deque deque;
	_Atomic uint64_t committed; /* the size of the part of its spool that counts */
	_Atomic uint32_t running;   /* a task, or NO_TASK */
	_Atomic bool failed;
	struct error failure; /* complete once `failed` is set */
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

/* A worker catches up with the latest board_post(). */
bool board_view(struct board *board, struct error *error);

/* Deals the pending tasks to the deques of the given seats, and says how many there were.
 * The few outsize ones go first, largest first. The rest keep their order, in runs of equal
 * weight, because neighbours tend to share what they add to a fold table. */
uint32_t board_deal(struct board *board, const uint32_t *seats, uint32_t count);

/* Takes a task from the seat's own deque, or else steals from the fullest. */
bool board_take(struct board *board, uint32_t seat, uint32_t *task);

/* Makes pending again all that a dead worker had taken but not committed. */
void board_release(struct board *board, uint32_t seat);

enum task_state board_state(const struct board *board, uint32_t task);
struct span board_description(const struct board *board, uint32_t task);

#endif
