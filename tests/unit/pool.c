#include <sched.h>
#include <unistd.h>

#include "engine/pool/pool.h"
#include "engine/pool/worker.h"
#include "suites.h"

enum { TASKS = 300 };

/* In shared memory. */
struct script {
	_Atomic uint32_t runs[TASKS];
	_Atomic uint32_t finished;
	uint32_t deaths[TASKS]; /* how many of a task's first runs kill their worker */
	uint32_t commit_every;  /* 0 for never */
	bool first_waits;       /* task 0 holds its worker until all the others are done */
	bool last_fails;
	bool first_is_refused; /* task 0 reports a problem that ends the run */
};

struct trial {
	struct script *script;
	problem_list problems;
	struct error error;
	uint32_t received[TASKS];
	pid_t ran_in; /* the process of some task */
};

struct answer {
	uint32_t task;
	pid_t process;
};

static bool run_task(struct worker *worker, void *context, struct span text, struct error *error)
{
	struct script *const script = context;
	const struct answer answer = { (uint32_t)strtoul(text.data, NULL, 10), getpid() };

	worker_send(worker, SPAN_OF_OBJECT(answer), SPAN(""));
	if (atomic_fetch_add(&script->runs[answer.task], 1) < script->deaths[answer.task])
		raise(SIGKILL);
	while (script->first_waits && answer.task == 0 &&
	       atomic_load(&script->finished) < TASKS - 1)
		sched_yield();
	atomic_fetch_add(&script->finished, 1);
	if (script->first_is_refused && answer.task == 0)
		problems_add(&worker->problems, PROBLEM_USAGE, "", 0, "a bad pattern");
	if (script->last_fails && answer.task == TASKS - 1)
		return fail_as(error, ERROR_SYSTEM, "the disk is full");
	return !script->commit_every || answer.task % script->commit_every ||
	       worker_commit(worker, error);
}

static void receive_answer(void *receiver, struct span message)
{
	struct trial *const trial = receiver;
	struct answer answer;

	memcpy(&answer, message.data, sizeof(answer));
	trial->received[answer.task]++;
	trial->ran_in = answer.process;
}

static struct trial new_trial(void)
{
	return (struct trial){ .script = memory_map_shared(sizeof(struct script)) };
}

static void number_tasks(struct task_list *tasks, const uint64_t *weights, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		buffer_printf(&tasks->descriptions, "%u%c", (unsigned)i, '\0');
		tasks_end(tasks, weights ? weights[i] : 0);
	}
}

static bool run_trial(struct trial *trial, uint32_t workers)
{
	const struct pool_options options = { .workers = workers,
					      .budget = NO_BUDGET,
					      .problems = &trial->problems,
					      .temporary_directory = temporary_directory() };
	const struct pass pass = {
		.job = { .run = run_task, .context = trial->script },
		.activity = "doing",
		.tasks_are_files = true,
		.receive = receive_answer,
		.receiver = trial,
	};
	struct pool *const pool = pool_start(&options, &trial->error);
	struct task_list tasks = { 0 };

	ck_assert_ptr_nonnull(pool);
	number_tasks(&tasks, NULL, TASKS);

	const bool ok = pool_run(pool, &pass, &tasks, &trial->error);

	tasks_free(&tasks);
	pool_stop(pool);
	return ok;
}

static void assert_each_arrived_once(struct trial *trial, size_t deaths)
{
	for (size_t i = 0; i < TASKS; i++)
		ck_assert_uint_eq(trial->received[i], 1);
	ck_assert_uint_eq(trial->problems.count, deaths);
	for (size_t i = 0; i < deaths; i++)
		ck_assert_int_eq(trial->problems.items[i].kind, PROBLEM_WORKER_LOST);
	problems_free(&trial->problems);
}

START_TEST(each_task_runs_once_and_one_worker_means_no_fork)
{
	struct trial trial = new_trial();

	ck_assert(run_trial(&trial, (uint32_t)_i));
	assert_each_arrived_once(&trial, 0);
	ck_assert_uint_eq(trial.script->finished, TASKS);
	ck_assert_int_eq(trial.ran_in == getpid(), _i == 1);
}
END_TEST

/* Half of the tasks are queued behind task 0, so without stealing this never ends. */
START_TEST(an_idle_worker_steals_from_a_stuck_one)
{
	struct trial trial = new_trial();

	trial.script->first_waits = true;
	ck_assert(run_trial(&trial, 2));
	assert_each_arrived_once(&trial, 0);
}
END_TEST

START_TEST(a_dead_workers_tasks_arrive_exactly_once)
{
	struct trial trial = new_trial();
	uint64_t seed = (uint64_t)_i << 32;

	trial.script->commit_every = (uint32_t)_i % 4 * 7;
	for (uint32_t fifth = 0; fifth < 5; fifth++)
		trial.script->deaths[fifth * TASKS / 5 + random_below(&seed, TASKS / 5)] = 1;
	ck_assert(run_trial(&trial, 2 + (uint32_t)_i % 3));
	assert_each_arrived_once(&trial, 5);
	expect_worker_deaths(5);
}
END_TEST

START_TEST(a_task_that_kills_two_workers_is_named)
{
	struct trial trial = new_trial();

	trial.script->deaths[123] = 2;
	expect_worker_deaths(2);
	ck_assert(!run_trial(&trial, 3));
	ck_assert_int_eq(trial.error.kind, ERROR_SYSTEM);
	assert_text(span_first(span_of(trial.error.text), 61),
		    "two workers died doing 123; the second was killed by signal 9");
	problems_free(&trial.problems);
}
END_TEST

START_TEST(a_workers_failure_is_the_runs)
{
	struct trial trial = new_trial();

	trial.script->last_fails = true;
	ck_assert(!run_trial(&trial, (uint32_t)_i));
	ck_assert_str_eq(trial.error.text, "the disk is full");
}
END_TEST

START_TEST(a_problem_that_ends_the_run_ends_the_pass)
{
	struct trial trial = new_trial();

	trial.script->first_is_refused = true;
	ck_assert(!run_trial(&trial, 1));
	ck_assert_int_eq(trial.error.kind, ERROR_USAGE);
	ck_assert_str_eq(trial.error.text, "a bad pattern");
	ck_assert_uint_eq(trial.problems.count, 0);
	ck_assert_uint_eq(trial.script->finished, 1);
}
END_TEST

/* The first attempt writes 20 MB and dies. The second writes as much, and commits it. */
static bool fill_spool(struct worker *worker, void *context, struct span task, struct error *error)
{
	static const char bytes[MIB];
	_Atomic uint32_t *const attempts = context;

	(void)task;
	for (int i = 0; i < 20; i++) {
		spool_add(&worker->spool, SPAN_OF_OBJECT(bytes));
		if (!spool_flush(&worker->spool, error))
			return false;
	}
	if (atomic_fetch_add(attempts, 1) == 0)
		raise(SIGKILL);
	return true;
}

START_TEST(a_dead_workers_spool_goes_back_to_the_budget)
{
	problem_list problems = { 0 };
	struct task_list tasks = { 0 };
	struct error error;
	struct pool_options options = { .workers = 2,
					.budget = NO_BUDGET,
					.problems = &problems,
					.temporary_directory = temporary_directory() };
	const struct pass pass = { .job = { .run = fill_spool,
					    .context = memory_map_shared(sizeof(uint32_t)) },
				   .activity = "doing" };
	off_t total = 0;

	options.budget.total = 70 * MIB; /* of which the spools may take 35 */
	options.budget.spools_in_memory = true;

	struct pool *const pool = pool_start(&options, &error);

	number_tasks(&tasks, NULL, 1);
	ck_assert_msg(pool_run(pool, &pass, &tasks, &error), "%s", error.text);
	for (size_t i = 0; i < pool_spools(pool)->files.count; i++)
		total += lseek(pool_spools(pool)->files.items[i], 0, SEEK_END);
	ck_assert_int_eq(total / (off_t)MIB, 20);
	expect_worker_deaths(1);
	tasks_free(&tasks);
	problems_free(&problems);
	pool_stop(pool);
}
END_TEST

static bool send_context(struct worker *worker, void *context, struct span task,
			 struct error *error)
{
	(void)task;
	(void)error;
	worker_send(worker, SPAN_OF_OBJECT(*(const uint32_t *)context), SPAN(""));
	return true;
}

static void receive_number(void *receiver, struct span message)
{
	memcpy(receiver, message.data, sizeof(uint32_t));
}

START_TEST(renewed_workers_see_the_coordinators_memory_as_it_is)
{
	uint32_t value = 1;
	uint32_t seen = 0;
	problem_list problems = { 0 };
	struct task_list tasks = { 0 };
	struct error error;
	const struct pool_options options = { .workers = 2,
					      .budget = NO_BUDGET,
					      .problems = &problems,
					      .temporary_directory = temporary_directory() };
	const struct pass pass = { .job = { .run = send_context, .context = &value },
				   .activity = "doing",
				   .receive = receive_number,
				   .receiver = &seen };
	struct pool *const pool = pool_start(&options, &error);

	number_tasks(&tasks, NULL, 1);
	value = 2;
	ck_assert(pool_run(pool, &pass, &tasks, &error));
	ck_assert_uint_eq(seen, 1);
	pool_renew_workers(pool);
	ck_assert(pool_run(pool, &pass, &tasks, &error));
	ck_assert_uint_eq(seen, 2);
	ck_assert_uint_eq(problems.count, 0);
	tasks_free(&tasks);
	pool_stop(pool);
}
END_TEST

static uint32_t take(struct task_table *table, uint32_t slot)
{
	uint32_t task = NO_TASK;

	if (!task_table_next(table, slot, &task))
		return NO_TASK;
	task_table_take(table, slot, task);
	return task;
}

static void post(struct task_table *table, const uint64_t *weights, uint32_t count)
{
	struct task_list tasks = { 0 };
	struct error error;

	number_tasks(&tasks, weights, count);
	ck_assert(task_table_open(table, 2, temporary_directory(), &error));
	ck_assert(task_table_publish(table, &(struct pass){ 0 }, &tasks, &error));
	ck_assert_uint_eq(task_table_distribute(table, (const uint32_t[]){ 0, 1 }, 2), count);
	tasks_free(&tasks);
}

START_TEST(the_largest_start_first_and_the_rest_keep_their_order)
{
	uint64_t weights[202] = { [50] = 39, [150] = 59 };
	struct task_table table;

	/* 300 in all. Slot 0 has task 150, which weighs 60, and the first 90 of the others. */
	post(&table, weights, COUNT_OF(weights));
	ck_assert_uint_eq(take(&table, 0), 150);
	ck_assert_uint_eq(take(&table, 0), 0);
	ck_assert_uint_eq(take(&table, 0), 1);
	ck_assert_uint_eq(take(&table, 1), 50);
	ck_assert_uint_eq(take(&table, 1), 91);
	task_table_close(&table);
}
END_TEST

START_TEST(the_ledger_recovers_what_a_dying_thief_dropped)
{
	struct deque lost = { 0 };
	struct task_table table;

	post(&table, NULL, 10);
	ck_assert(deque_steal(&table.slots[0].deque, &lost));
	ck_assert_uint_eq(deque_size(&lost), 3);

	const uint32_t first = take(&table, 0);

	ck_assert_int_eq(task_table_state(&table, first), TASK_TAKEN);
	atomic_store(&table.slots[0].committed, 100);
	while (take(&table, 0) != NO_TASK)
		continue;
	task_table_release(&table, 0);
	ck_assert_int_eq(task_table_state(&table, first), TASK_COMMITTED);
	ck_assert_uint_eq(task_table_distribute(&table, (const uint32_t[]){ 1 }, 1), 9);
	task_table_close(&table);
}
END_TEST

void add_pool_tests(TCase *tests)
{
	tcase_add_loop_test(tests, each_task_runs_once_and_one_worker_means_no_fork, 1, 6);
	tcase_add_test(tests, an_idle_worker_steals_from_a_stuck_one);
	tcase_add_loop_test(tests, a_dead_workers_tasks_arrive_exactly_once, 0, 12);
	tcase_add_test(tests, a_task_that_kills_two_workers_is_named);
	tcase_add_loop_test(tests, a_workers_failure_is_the_runs, 1, 3);
	tcase_add_test(tests, a_problem_that_ends_the_run_ends_the_pass);
	tcase_add_test(tests, a_dead_workers_spool_goes_back_to_the_budget);
	tcase_add_test(tests, renewed_workers_see_the_coordinators_memory_as_it_is);
	tcase_add_test(tests, the_largest_start_first_and_the_rest_keep_their_order);
	tcase_add_test(tests, the_ledger_recovers_what_a_dying_thief_dropped);
}
