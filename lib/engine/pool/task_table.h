/* The task table: the shared memory through which the coordinator and its workers run a pass.
 *
 * It holds a slot for each worker and, for the current pass, the tasks and the ledger. The
 * ledger says whether each task is pending, taken or committed. Taking a task writes down the
 * worker and how far that worker's spool was committed then. Once that mark moves on, the task
 * is committed: so one atomic store commits a run together with all of its tasks and messages.
 *
 * The part for the pass is a file in memory, so that it can grow after the workers are forked. */
#ifndef COVFOLD_ENGINE_POOL_TASK_TABLE_H
#define COVFOLD_ENGINE_POOL_TASK_TABLE_H

#include "engine/pool/deque.h"
#include "engine/pool/pass.h"

#define NO_TASK UINT32_MAX

/* Why a worker exited of its own accord. */
enum exit_reason { EXIT_UNANNOUNCED, EXIT_FAILED_TASK, EXIT_OUT_OF_MEMORY };

struct slot {
	_Alignas(128) struct deque deque;
	_Atomic uint64_t committed; /* the size of the part of its spool that counts */
	_Atomic uint32_t running;   /* a task, or NO_TASK */

	/* What the latest task was at, for when the worker is gone */
	uint32_t latest;    /* or NO_TASK */
	uint64_t need;      /* as in struct task */
	char subject[1024]; /* empty unless the task named one */

	_Atomic enum exit_reason exit_reason; /* set last */
	struct error failure;
	uint64_t wanted; /* how much memory a worker that outgrew its share asked for, in all */
};

/* What holds for the current round. */
struct round_limits {
	uint64_t share;             /* of memory, for each worker */
	_Atomic uint64_t too_heavy; /* tasks of this weight and more are left pending */
};

enum task_state { TASK_PENDING, TASK_TAKEN, TASK_COMMITTED };

struct task_table {
	struct slot *slots;
	uint32_t slot_count;
	int fd;

	/* This process's view of the current pass */
	void *mapping;
	size_t mapping_size;
	struct job job;
	bool tasks_are_files;
	struct round_limits *limits;
	struct span shared;
	uint32_t task_count;
	_Atomic uint64_t *ledger;
	const struct task *tasks;
	uint32_t *order; /* the array that the deques are ranges of */
	const char *descriptions;
};

/* Call task_table_close() even if this fails. */
bool task_table_open(struct task_table *table, uint32_t slot_count, struct error *error);
void task_table_close(struct task_table *table);

/* The coordinator puts up a pass, with every task pending. No worker may be running. */
bool task_table_publish(struct task_table *table, const struct pass *pass,
			const struct task_list *list, struct error *error);

/* Empties the task table after a pass. The views that workers have of it must not be used again. */
void task_table_clear(struct task_table *table);

/* A worker catches up with the latest task_table_publish(). */
bool task_table_attach(struct task_table *table, struct error *error);

/* Deals the pending tasks that are not too heavy to the deques of the given slots, and says how
 * many there were. The few outsize ones go first, largest first. The rest keep their order, in
 * runs of equal weight, because neighbours tend to share what they add to a fold table. */
uint32_t task_table_distribute(struct task_table *table, const uint32_t *slots, uint32_t count);

/* Draws a task from the slot's own deque, or else steals from the fullest. It is still pending. */
bool task_table_next(struct task_table *table, uint32_t slot, uint32_t *task);

/* Enters a task in the ledger as taken, so that the slot's next commit includes it. */
void task_table_take(struct task_table *table, uint32_t slot, uint32_t task);

/* Makes pending again all that a dead worker had taken but not committed. */
void task_table_release(struct task_table *table, uint32_t slot);

bool task_table_is_done(const struct task_table *table);
enum task_state task_table_state(const struct task_table *table, uint32_t task);
struct span task_table_description(const struct task_table *table, uint32_t task);

#endif
