/* The task table: the shared memory through which the coordinator and its workers run a pass.
 *
 * It holds a slot for each worker and, for the current pass, the tasks and the ledger. The ledger
 * says whether each task is pending, taken or committed. A worker that takes a task records its
 * slot and the committed size of its spool. Once that size grows, the task counts as committed. One
 * atomic store therefore commits a spill together with all its tasks and messages.
 *
 * The data of the pass is in a mapped file, so that it can grow after the workers are forked. */
#ifndef COVFOLD_ENGINE_POOL_TASK_TABLE_H
#define COVFOLD_ENGINE_POOL_TASK_TABLE_H

#include "engine/pool/deque.h"
#include "engine/pool/pass.h"

#define NO_TASK UINT32_MAX

/* Why a worker exited. EXIT_UNANNOUNCED means that it crashed or was killed. */
enum exit_reason { EXIT_UNANNOUNCED, EXIT_FAILED_TASK, EXIT_OUT_OF_MEMORY };

struct slot {
	_Alignas(128) struct deque deque;
	_Atomic uint64_t committed; /* the committed size of its spool */
	_Atomic uint32_t running;   /* a task, or NO_TASK */

	/* What the worker was doing, for the message if it dies */
	uint32_t latest;    /* or NO_TASK */
	uint64_t need;      /* as in struct task */
	char subject[1024]; /* empty unless the task named one */

	_Atomic enum exit_reason exit_reason; /* set last */
	struct error failure;
	uint64_t wanted; /* the total memory that the worker asked for when it exceeded its share */
};

/* The limits of the current round. */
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

/* The file is made in `temporary_directory` if the system has no memfd_create(). Call
 * task_table_close() even if this fails. */
bool task_table_open(struct task_table *table, uint32_t slot_count, const char *temporary_directory,
		     struct error *error);
void task_table_close(struct task_table *table);

/* In the coordinator: stores a pass, with every task pending. No worker may be running. */
bool task_table_publish(struct task_table *table, const struct pass *pass,
			const struct task_list *list, struct error *error);

/* Frees the data of a finished pass. A worker must attach again before it uses the table. */
void task_table_clear(struct task_table *table);

/* In a worker: maps the pass that was last published. */
bool task_table_attach(struct task_table *table, struct error *error);

/* Distributes the pending tasks that are not too heavy over the deques of the given slots, and
 * returns their number. The few large tasks come first, largest first. The rest keep their order
 * and are cut into ranges of equal weight, because neighbouring tasks tend to add the same sources
 * to a fold table. */
uint32_t task_table_distribute(struct task_table *table, const uint32_t *slots, uint32_t count);

/* Gets a task from the slot's own deque, or else steals from the fullest one. The task stays
 * pending. Returns false if there is none. */
bool task_table_next(struct task_table *table, uint32_t slot, uint32_t *task);

/* Enters a task in the ledger as taken, so that the slot's next commit includes it. */
void task_table_take(struct task_table *table, uint32_t slot, uint32_t task);

/* Makes the tasks that a dead worker had taken, but not committed, pending again. */
void task_table_release(struct task_table *table, uint32_t slot);

bool task_table_is_done(const struct task_table *table);
enum task_state task_table_state(const struct task_table *table, uint32_t task);
struct span task_table_description(const struct task_table *table, uint32_t task);

#endif
