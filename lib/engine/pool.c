#include "engine/pool.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/number.h"
#include "engine/process.h"
#include "engine/worker.h"

enum {
	TICK_MILLISECONDS = 200,
	FILES_PER_WORKER = 2, /* its spool and its socket */
	OTHER_FILES = 24,
	SPARE_LIVES = 16, /* deaths allowed in a pass, besides LIVES_PER_WORKER */
	LIVES_PER_WORKER = 4,
};

struct pool {
	struct pool_options options;
	struct board board;
	struct spools spools;
	struct process *processes; /* by seat */
	struct pollfd *polls;      /* by seat */
	uint64_t *collected;       /* by seat: how far its messages have been received */
	struct worker own_worker;  /* used only when there is no process */
	double next_tick;

	/* The current pass */
	const struct pass *pass;
	double pass_start;
	uint32_t deaths;
	VECTOR(uint32_t) suspects; /* tasks that were running when a worker died */
};

/* How many of the workers the limit on open files allows, after raising it if need be. */
static uint32_t affordable_workers(uint32_t wanted)
{
	const rlim_t needed = (rlim_t)wanted * FILES_PER_WORKER + OTHER_FILES;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed)
		return wanted;

	const struct rlimit raised = { smaller_of(needed, limit.rlim_max), limit.rlim_max };
	const rlim_t files =
		setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;

	return files < OTHER_FILES + FILES_PER_WORKER
		       ? 1
		       : (uint32_t)((files - OTHER_FILES) / FILES_PER_WORKER);
}

static bool start_worker(struct pool *pool, uint32_t seat)
{
	if (process_start(pool->processes, seat, &pool->board, &pool->spools))
		return true;
	problems_add(pool->options.problems, PROBLEM_FEWER_WORKERS, "", 0,
		     "cannot start a worker: %s", strerror(errno));
	return false;
}

struct pool *pool_start(const struct pool_options *options, struct error *error)
{
	const uint32_t seats = affordable_workers(options->workers);
	struct pool *const pool = memory_new(1, sizeof(*pool));

	pool->options = *options;
	pool->spools.directory = options->temporary_directory;
	pool->processes = memory_new(seats, sizeof(struct process));
	pool->polls = memory_new(seats, sizeof(struct pollfd));
	pool->collected = memory_new(seats, sizeof(uint64_t));
	if (seats < options->workers)
		problems_add(options->problems, PROBLEM_FEWER_WORKERS, "", 0,
			     "the limit on open files allows only %" PRIu32 " worker%s", seats,
			     plural(seats));

	bool ok = board_open(&pool->board, seats, error);

	for (uint32_t seat = 0; ok && seat < seats; seat++)
		ok = spools_add(&pool->spools, error);
	if (!ok) {
		pool_stop(pool);
		return NULL;
	}
	for (uint32_t seat = 0; seats > 1 && seat < seats; seat++)
		if (!start_worker(pool, seat))
			break;
	return pool;
}

const struct pool_options *pool_options(const struct pool *pool)
{
	return &pool->options;
}

const struct spools *pool_spools(const struct pool *pool)
{
	return &pool->spools;
}

static void report_progress(const struct pool *pool, double now)
{
	const struct board *const board = &pool->board;
	struct progress_sample sample = {
		.activity = pool->pass->activity,
		.noun = pool->pass->noun,
		.start = pool->pass_start,
		.time = now,
		.total = board->task_count,
		.memory = process_memory(getpid()),
	};
	uint64_t running = 0;
	uint64_t running_weight = 0;

	/* Before the ledger is read, so that all of these are in it. */
	for (uint32_t seat = 0; seat < board->seat_count; seat++) {
		const uint32_t task = atomic_load(&board->seats[seat].running);

		if (task != NO_TASK) {
			running++;
			running_weight += board->tasks[task].weight + 1;
		}
		if (pool->processes[seat].pid)
			sample.memory += process_memory(pool->processes[seat].pid);
	}
	for (uint32_t task = 0; task < board->task_count; task++) {
		sample.total_weight += board->tasks[task].weight + 1;
		if (board_state(board, task) != TASK_PENDING) {
			sample.done++;
			sample.done_weight += board->tasks[task].weight + 1;
		}
	}
	sample.done -= running;
	sample.done_weight -= running_weight;
	pool->options.watch(pool->options.watcher, &sample);
}

/* The coordinator's duties while tasks run. */
static bool attend(void *context, struct error *error)
{
	struct pool *const pool = context;

	if (pool->options.stop && *pool->options.stop)
		return fail_as(error, PROBLEM_INTERRUPTED, "interrupted");
	if (!pool->options.watch)
		return true;

	const double now = clock_seconds();

	if (now >= pool->next_tick) {
		pool->next_tick = now + 0.9 * TICK_MILLISECONDS / 1000;
		report_progress(pool, now);
	}
	return true;
}

static void describe_death(int status, char *text, size_t size)
{
	if (WIFSIGNALED(status))
		snprintf(text, size, "was killed by signal %d (%s)", WTERMSIG(status),
			 strsignal(WTERMSIG(status)));
	else
		snprintf(text, size, "exited with status %d", WEXITSTATUS(status));
}

/* Gives true if `task` had killed a worker before. */
static bool accuse(struct pool *pool, uint32_t task)
{
	if (task == NO_TASK || board_state(&pool->board, task) == TASK_COMMITTED)
		return false;
	for (size_t i = 0; i < pool->suspects.count; i++)
		if (pool->suspects.items[i] == task)
			return true;
	*vector_push(&pool->suspects) = task;
	return false;
}

static bool replace_worker(struct pool *pool, uint32_t seat, struct error *error)
{
	const struct seat *const place = &pool->board.seats[seat];
	const struct pass *const pass = pool->pass;
	const long pid = (long)pool->processes[seat].pid;
	char death[128];

	describe_death(process_reap(&pool->processes[seat]), death, sizeof(death));
	if (atomic_load(&place->failed)) {
		*error = place->failure;
		return false;
	}

	const uint32_t task = atomic_load(&place->running);

	if (accuse(pool, task))
		return fail_as(error, PROBLEM_SYSTEM, "two workers died %s %s; the second %s",
			       pass->activity,
			       pass->tasks_are_files ? board_description(&pool->board, task).data
						     : "the same part of the output",
			       death);
	if (++pool->deaths > SPARE_LIVES + LIVES_PER_WORKER * pool->board.seat_count)
		return fail_as(error, PROBLEM_SYSTEM, "workers keep dying while %s; the latest %s",
			       pass->activity, death);

	problems_add(pool->options.problems, PROBLEM_WORKER_LOST, "", 0,
		     "worker process %ld %s while %s", pid, death, pass->activity);
	board_release(&pool->board, seat);
	if (start_worker(pool, seat))
		process_begin_round(&pool->processes[seat]);
	return true;
}

/* Gives false if there is nobody to wait for. */
static bool watch_busy_workers(struct pool *pool)
{
	bool any = false;

	for (uint32_t seat = 0; seat < pool->board.seat_count; seat++) {
		const struct process *const process = &pool->processes[seat];

		pool->polls[seat] = (struct pollfd){ .fd = process->busy ? process->socket : -1,
						     .events = POLLIN };
		any |= process->busy;
	}
	return any;
}

static bool run_round(struct pool *pool, const uint32_t *seats, uint32_t count, struct error *error)
{
	for (uint32_t i = 0; i < count; i++)
		process_begin_round(&pool->processes[seats[i]]);
	while (watch_busy_workers(pool)) {
		if (poll(pool->polls, pool->board.seat_count, TICK_MILLISECONDS) < 0 &&
		    errno != EINTR)
			return fail_system(error, "cannot wait for the workers");
		if (!attend(pool, error))
			return false;
		for (uint32_t seat = 0; seat < pool->board.seat_count; seat++)
			if (pool->polls[seat].revents &&
			    !process_end_round(&pool->processes[seat]) &&
			    !replace_worker(pool, seat, error))
				return false;
	}
	return true;
}

static bool run_round_alone(struct pool *pool, struct error *error)
{
	if (!pool->own_worker.board)
		pool->own_worker = worker_for_seat(&pool->board, &pool->spools, 0);
	return worker_drain(&pool->own_worker, attend, pool, error);
}

/* One round is enough unless a worker dies. */
static bool run_rounds(struct pool *pool, struct error *error)
{
	for (;;) {
		uint32_t seats[MOST_WORKERS] = { 0 };
		uint32_t count = 0;

		for (uint32_t seat = 0; seat < pool->board.seat_count; seat++)
			if (pool->processes[seat].pid)
				seats[count++] = seat;
		if (board_deal(&pool->board, seats, count ? count : 1) == 0)
			return true;
		if (!(count ? run_round(pool, seats, count, error) : run_round_alone(pool, error)))
			return false;
	}
}

bool pool_run(struct pool *pool, const struct pass *pass, const struct task_list *tasks,
	      struct error *error)
{
	pool->pass = pass;
	pool->pass_start = clock_seconds();
	pool->deaths = 0;
	pool->suspects.count = 0;
	if (!board_post(&pool->board, pass, tasks, error) || !run_rounds(pool, error))
		return false;
	for (uint32_t seat = 0; seat < pool->board.seat_count; seat++) {
		if (!worker_collect(&pool->board, &pool->spools, seat, pool->collected[seat], pass,
				    pool->options.problems, error))
			return false;
		pool->collected[seat] = atomic_load(&pool->board.seats[seat].committed);
	}
	return true;
}

void pool_stop(struct pool *pool)
{
	if (!pool)
		return;
	for (uint32_t seat = 0; seat < pool->board.seat_count; seat++)
		if (pool->processes[seat].pid)
			process_dismiss(&pool->processes[seat]);
	spools_close(&pool->spools);
	for (uint32_t seat = 0; seat < pool->board.seat_count; seat++)
		if (pool->processes[seat].pid)
			process_reap(&pool->processes[seat]);
	worker_free(&pool->own_worker);
	board_close(&pool->board);
	vector_free(&pool->suspects);
	free(pool->processes);
	free(pool->polls);
	free(pool->collected);
	free(pool);
}
