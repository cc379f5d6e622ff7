#include "engine/pool/pool.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "engine/pool/failure.h"
#include "engine/pool/process.h"
#include "engine/pool/worker.h"
#include "system/probe.h"

enum {
	TICK_MILLISECONDS = 200,
	TRACED_TICK_MILLISECONDS = 25,
	FILES_PER_WORKER = 2, /* its spool and its socket */
	OTHER_FILES = 24,
};

struct pool {
	struct pool_options options;
	struct task_table table;
	struct spools spools;
	struct spool coordinator_spool;
	struct process *processes; /* by slot */
	struct pollfd *polls;      /* by slot */
	uint64_t *collected;       /* by slot: how far its messages have been received */
	uint32_t wanted_workers;   /* how many there would be with enough memory */
	uint32_t fewest_reported;  /* the lowest number of workers that a problem has reported */
	int tick_milliseconds;
	double next_tick;
	uint64_t units_left;

	/* The current pass */
	const struct pass *pass;
	double pass_start;
	struct failures failures;

	/* The current round */
	uint32_t active[MOST_WORKERS]; /* slots with a process */
	uint32_t active_count;
	uint64_t expected_need;
	bool is_in_process;     /* there is no worker process, so the coordinator runs the tasks */
	uint64_t memory_before; /* the coordinator's, at the start of the round */
};

/* Returns how many workers the limit on open files allows, after trying to raise it. */
static uint32_t workers_within_file_limit(uint32_t wanted, problem_list *problems)
{
	const rlim_t needed = (rlim_t)wanted * FILES_PER_WORKER + OTHER_FILES;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed)
		return wanted;

	const struct rlimit raised = { smaller_of(needed, limit.rlim_max), limit.rlim_max };
	const rlim_t files =
		setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
	const uint32_t count =
		(uint32_t)larger_of(subtract_saturating(files, OTHER_FILES) / FILES_PER_WORKER, 1);

	if (count < wanted)
		problems_add(problems, PROBLEM_FEWER_WORKERS, "", 0,
			     "the limit on open files allows only %" PRIu32 " worker%s", count,
			     plural(count));
	return count;
}

/* The task table counts twice, as the coordinator and the workers both map it. */
static uint64_t coordinator_memory(const struct pool *pool)
{
	return memory_in_use() + 2 * (uint64_t)pool->table.mapping_size;
}

static uint32_t workers_within_budget(struct pool *pool, uint32_t wanted)
{
	const struct budget *const budget = &pool->options.budget;
	const uint32_t count = budget_workers(budget, coordinator_memory(pool), wanted);
	const bool is_soft = budget->preferred < budget->total;

	if (count < wanted && count < pool->fewest_reported) {
		pool->fewest_reported = count;
		problems_add(pool->options.problems, PROBLEM_FEWER_WORKERS, "", 0,
			     "the memory budget of %" PRIu64 " MB (%s) allows only %" PRIu32
			     " worker%s%s%s",
			     (is_soft ? budget->preferred : budget->total) / MIB,
			     is_soft ? "the cgroup's memory.high" : budget->origin, count,
			     plural(count), pool->pass ? " while " : "",
			     pool->pass ? pool->pass->activity : "");
	}
	return count;
}

static bool start_worker(struct pool *pool, uint32_t slot)
{
	if (process_start(pool->processes, slot, &pool->table, &pool->spools))
		return true;
	problems_add(pool->options.problems, PROBLEM_FEWER_WORKERS, "", 0,
		     "cannot start a worker: %s", strerror(errno));
	return false;
}

/* Forks or ends workers until the first `count` slots have one, or until fork() fails. */
static void spawn_workers(struct pool *pool, uint32_t count)
{
	bool can_fork = pool->table.slot_count > 1;

	problems_add_read_faults(pool->options.problems); /* or each worker would inherit them */
	pool->active_count = 0;
	for (uint32_t slot = 0; slot < pool->table.slot_count; slot++) {
		struct process *const process = &pool->processes[slot];

		if (process->pid && slot >= count) {
			process_dismiss(process, false);
			process_reap(process);
		} else if (!process->pid && slot < count && can_fork) {
			can_fork = start_worker(pool, slot);
		}
		if (process->pid)
			pool->active[pool->active_count++] = slot;
	}
	memory_allow(budget_for_coordinator(&pool->options.budget, coordinator_memory(pool),
					    pool->active_count));
}

struct pool *pool_start(const struct pool_options *options, struct error *error)
{
	struct pool *const pool = memory_new(1, sizeof(*pool));

	pool->options = *options;
	pool->wanted_workers = pool->fewest_reported =
		workers_within_file_limit(options->workers, options->problems);
	pool->tick_milliseconds = trace_lane ? TRACED_TICK_MILLISECONDS : TICK_MILLISECONDS;

	const uint32_t slots = workers_within_budget(pool, pool->wanted_workers);

	pool->options.workers = slots;
	pool->processes = memory_new(slots, sizeof(struct process));
	pool->polls = memory_new(slots, sizeof(struct pollfd));
	pool->collected = memory_new(slots, sizeof(uint64_t));
	pool->coordinator_spool = (struct spool){ .spools = &pool->spools, .id = slots };
	if (!task_table_open(&pool->table, slots, options->temporary_directory, error) ||
	    !spools_open(&pool->spools, options->temporary_directory, slots + 1,
			 budget_for_spools(&options->budget), error)) {
		pool_stop(pool);
		return NULL;
	}
	spawn_workers(pool, slots);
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

struct spool *pool_spool(struct pool *pool)
{
	return &pool->coordinator_spool;
}

static void report_progress(struct pool *pool, double now, bool is_shown)
{
	struct progress_sample sample = {
		.activity = pool->pass->activity,
		.noun = pool->pass->noun,
		.start = pool->pass_start,
		.time = now,
	};

	progress_count(&sample, &pool->table);
	sample.memory = process_memory(getpid());
	for (uint32_t slot = 0; slot < pool->table.slot_count; slot++)
		if (pool->processes[slot].pid)
			sample.memory += process_memory(pool->processes[slot].pid);
	if (pool->pass->job.step == STEP_UNIT)
		pool->units_left = sample.total - sample.done;
	trace_sample(sample.memory, pool->units_left);
	if (is_shown && pool->options.watch)
		pool->options.watch(pool->options.watcher, &sample);
}

/* Called regularly while tasks run. Fails if the run is to stop. */
static bool check_stop_and_progress(void *context, struct error *error)
{
	struct pool *const pool = context;

	if (pool->options.stop && *pool->options.stop)
		return fail_as(error, ERROR_INTERRUPTED, "interrupted");
	if (!pool->options.watch && !trace_lane)
		return true;

	const double now = clock_seconds();

	if (now >= pool->next_tick) {
		pool->next_tick = now + 0.9 * pool->tick_milliseconds / 1000;
		report_progress(pool, now, true);
	}
	return true;
}

/* Defers the task that did not fit in memory, and all that weigh as much. Fails if it already had
 * the whole budget. */
static bool defer_large_tasks(struct pool *pool, uint32_t slot, struct error *error)
{
	const uint32_t task = pool->table.slots[slot].latest;
	_Atomic uint64_t *const too_heavy = &pool->table.limits->too_heavy;

	if (pool->active_count == 1) {
		memory_allow(SIZE_MAX);
		failure_task_too_large(&pool->failures, slot, &pool->options.budget,
				       pool->memory_before, error);
		return false;
	}
	atomic_store(too_heavy, task == NO_TASK ? 0
						: smaller_of(atomic_load(too_heavy),
							     pool->table.tasks[task].weight));
	return true;
}

static bool replace_worker(struct pool *pool, uint32_t slot, struct error *error)
{
	const struct slot *const dead = &pool->table.slots[slot];
	const pid_t pid = pool->processes[slot].pid;
	const int status = process_reap(&pool->processes[slot]);
	const enum exit_reason exit_reason = atomic_load(&dead->exit_reason);

	trace_abandon(slot + 1);
	if (exit_reason == EXIT_FAILED_TASK) {
		*error = dead->failure;
		return false;
	}
	if (exit_reason == EXIT_OUT_OF_MEMORY) {
		if (!defer_large_tasks(pool, slot, error))
			return false;
	} else {
		char death[128];

		failure_describe_death(status, death, sizeof(death));
		trace_note_death(slot + 1, death);
		if (!failure_note_death(&pool->failures, slot, pid, death, pool->options.problems,
					error))
			return false;
	}
	trace_discard_uncommitted(slot + 1);
	spools_truncate(&pool->spools, slot, atomic_load(&dead->committed));
	task_table_release(&pool->table, slot);
	if (start_worker(pool, slot))
		process_begin_round(&pool->processes[slot]);
	return true;
}

/* Returns false if no worker is busy. */
static bool prepare_polls(struct pool *pool)
{
	bool any = false;

	for (uint32_t slot = 0; slot < pool->table.slot_count; slot++) {
		const struct process *const process = &pool->processes[slot];

		pool->polls[slot] = (struct pollfd){ .fd = process->busy ? process->socket : -1,
						     .events = POLLIN };
		any |= process->busy;
	}
	return any;
}

static bool run_round(struct pool *pool, struct error *error)
{
	pool->table.limits->share =
		budget_share(&pool->options.budget, pool->memory_before, pool->active_count);
	for (uint32_t i = 0; i < pool->active_count; i++)
		process_begin_round(&pool->processes[pool->active[i]]);
	while (prepare_polls(pool)) {
		if (poll(pool->polls, pool->table.slot_count, pool->tick_milliseconds) < 0 &&
		    errno != EINTR)
			return fail_system(error, "cannot wait for the workers");
		if (!check_stop_and_progress(pool, error))
			return false;
		for (uint32_t slot = 0; slot < pool->table.slot_count; slot++)
			if (pool->polls[slot].revents &&
			    !process_end_round(&pool->processes[slot]) &&
			    !replace_worker(pool, slot, error))
				return false;
	}
	return true;
}

static bool run_round_in_process(struct pool *pool, struct error *error)
{
	struct worker worker = worker_for_slot(&pool->table, &pool->spools, 0);

	worker.poll = check_stop_and_progress;
	worker.poll_context = pool;
	pool->is_in_process = true;
	trace_enter(1);

	const bool ok = worker_drain(&worker, error);

	trace_enter(0);
	pool->is_in_process = false;
	worker_release(&worker);
	return ok;
}

/* Begins or ends a waiting span on the lane of each worker that the budget has no room for. */
static void trace_waiting(const struct pool *pool, uint32_t affordable, bool begins)
{
	for (uint32_t slot = affordable; trace_lane && slot < pool->wanted_workers; slot++) {
		trace_enter(slot + 1);
		if (begins)
			trace_begin(STEP_WAIT);
		else
			trace_end();
		trace_enter(0);
	}
}

/* One round is enough unless a worker dies or a task is deferred. */
static bool run_rounds(struct pool *pool, struct error *error)
{
	static const uint32_t first_slot = 0;
	struct task_table *const table = &pool->table;

	for (uint32_t most = table->slot_count; !task_table_is_done(table);) {
		const uint32_t affordable = workers_within_budget(pool, most);

		spawn_workers(pool, affordable);
		pool->memory_before = coordinator_memory(pool);

		const uint32_t size = pool->active_count;

		if (task_table_distribute(table, size ? pool->active : &first_slot,
					  size ? size : 1) == 0) {
			most = (uint32_t)larger_of(size / 2, 1);
			atomic_store(&table->limits->too_heavy, UINT64_MAX);
			continue;
		}
		trace_waiting(pool, affordable, true);
		if (!(size ? run_round : run_round_in_process)(pool, error))
			return false;
		trace_waiting(pool, affordable, false);
	}
	return true;
}

static bool run_phase(struct pool *pool, struct error *error)
{
	PROBE(phase_start, pool->pass->activity);
	trace_end();
	trace_begin_named(STEP_PHASE, span_of(pool->pass->activity));
	if (trace_lane)
		report_progress(pool, clock_seconds(), false);

	const bool ok = run_rounds(pool, error);

	if (trace_lane)
		report_progress(pool, clock_seconds(), false);
	trace_end();
	trace_begin_named(STEP_SERIAL, span_of(pool->pass->activity));
	PROBE(phase_end, pool->pass->activity);
	return ok;
}

static bool collect(struct pool *pool, struct error *error)
{
	for (uint32_t slot = 0; slot < pool->table.slot_count; slot++) {
		if (!worker_collect(&pool->table, &pool->spools, slot, pool->collected[slot],
				    pool->pass, pool->options.problems, error))
			return false;
		pool->collected[slot] = atomic_load(&pool->table.slots[slot].committed);
	}
	return true;
}

bool pool_run(struct pool *pool, const struct pass *pass, const struct task_list *tasks,
	      struct error *error)
{
	pool->pass = pass;
	pool->pass_start = clock_seconds();
	pool->failures = (struct failures){ .pass = pass, .table = &pool->table };

	const bool ok =
		task_table_publish(&pool->table, pass, tasks, error) && run_phase(pool, error);

	failures_free(&pool->failures);
	if (!ok)
		return false;
	task_table_clear(&pool->table);
	memory_allow(budget_for_coordinator(&pool->options.budget, coordinator_memory(pool),
					    pool->active_count));
	return collect(pool, error);
}

void pool_renew_workers(struct pool *pool)
{
	for (uint32_t slot = 0; slot < pool->table.slot_count; slot++)
		if (pool->processes[slot].pid)
			process_dismiss(&pool->processes[slot], false);
	for (uint32_t slot = 0; slot < pool->table.slot_count; slot++)
		if (pool->processes[slot].pid)
			process_reap(&pool->processes[slot]);
	pool->active_count = 0;
	memory_allow(budget_for_coordinator(&pool->options.budget, coordinator_memory(pool), 0));
}

void pool_expect_need(struct pool *pool, uint64_t bytes)
{
	pool->expected_need = bytes;
}

void pool_explain_shortage(struct pool *pool, size_t wanted, struct error *error)
{
	const struct budget *const budget = &pool->options.budget;

	/* Both estimates are twice what was wanted. */
	wanted = (size_t)larger_of(wanted, smaller_of(pool->expected_need / 2, SIZE_MAX));
	if (!pool->is_in_process) {
		failure_coordinator_too_large(budget, wanted, error);
		return;
	}
	pool->table.slots[0].wanted = subtract_saturating(wanted, pool->memory_before);
	failure_task_too_large(&pool->failures, 0, budget, pool->memory_before, error);
}

bool pool_finish(struct pool *pool, struct error *error)
{
	const bool ok = spools_close(&pool->spools, error);

	for (uint32_t slot = 0; slot < pool->table.slot_count; slot++)
		if (pool->processes[slot].pid)
			process_dismiss(&pool->processes[slot], true);
	return ok;
}

void pool_stop(struct pool *pool)
{
	struct error unused;

	if (!pool)
		return;
	pool_finish(pool, &unused);
	for (uint32_t slot = 0; slot < pool->table.slot_count; slot++)
		if (pool->processes[slot].pid)
			process_reap(&pool->processes[slot]);
	task_table_close(&pool->table);
	buffer_free(&pool->coordinator_spool.pending);
	memory_free(pool->processes);
	memory_free(pool->polls);
	memory_free(pool->collected);
	memory_free(pool);
	memory_allow(SIZE_MAX);
}
