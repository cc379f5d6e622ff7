#include "engine/pool/worker.h"

#include "base/cursor.h"

/* A worker commits before its messages take more memory than this, here or in the coordinator. */
#define MOST_MESSAGES (256 * KIB)
#define MOST_PROBLEMS 1000

enum message_type { MESSAGE_RESULT, MESSAGE_PROBLEM };

struct message_header {
	uint64_t type;
	uint64_t size;
};

/* A commit appends its messages and then this trailer to the spool, and sets the slot's committed
 * size to the end of it. */
struct commit_trailer {
	uint64_t previous_end;
	uint64_t messages_size;
};

/* Followed by the file and the text, each with its NUL. */
struct problem_header {
	uint32_t kind;
	uint32_t line;
};

static struct slot *slot_of(const struct worker *worker)
{
	return &worker->table->slots[worker->spool.id];
}

struct worker worker_for_slot(struct task_table *table, const struct spools *spools, uint32_t slot)
{
	return (struct worker){
		.table = table,
		.spool = { spools, slot, atomic_load(&table->slots[slot].committed), { 0 } },
	};
}

void worker_release(struct worker *worker)
{
	const struct job *const job = &worker->table->job;

	if (job->release)
		job->release(job->context);
	buffer_free(&worker->spool.pending);
	buffer_free(&worker->scratch);
	buffer_free(&worker->outbox);
	problems_free(&worker->problems);
}

void worker_begin(struct worker *worker, struct span subject, uint64_t need)
{
	struct slot *const slot = slot_of(worker);

	subject = span_first(subject, sizeof(slot->subject) - 1);
	memcpy(slot->subject, subject.data, subject.size);
	slot->subject[subject.size] = '\0';
	slot->need = need;
}

void worker_send(struct worker *worker, struct span head, struct span tail)
{
	const struct message_header header = { MESSAGE_RESULT, head.size + tail.size };

	buffer_add_object(&worker->outbox, header);
	buffer_add(&worker->outbox, head);
	buffer_add(&worker->outbox, tail);
}

static void send_problems(struct worker *worker)
{
	for (size_t i = 0; i < worker->problems.count; i++) {
		const struct problem *const problem = &worker->problems.items[i];
		const struct problem_header fields = { problem->kind, problem->line };
		const struct message_header header = {
			MESSAGE_PROBLEM,
			sizeof(fields) + strlen(problem->file) + 1 + strlen(problem->text) + 1,
		};

		buffer_add_object(&worker->outbox, header);
		buffer_add_object(&worker->outbox, fields);
		buffer_add_string(&worker->outbox, problem->file);
		buffer_add_string(&worker->outbox, problem->text);
	}
	problems_free(&worker->problems);
}

static void receive_problem(struct span message, problem_list *problems)
{
	struct cursor cursor = cursor_over(message);
	struct problem_header fields;

	cursor_copy_object(&cursor, fields);

	const char *const file = cursor_string(&cursor);

	problems_add(problems, fields.kind, file, fields.line, "%s", cursor_string(&cursor));
}

/* Fails if a problem ends the run, so that the remaining tasks are not run. */
static bool check_problems(const problem_list *problems, struct error *error)
{
	for (size_t i = 0; i < problems->count; i++) {
		const struct problem *const problem = &problems->items[i];

		if (problem_ends_run(problem->kind))
			return fail_as(
				error, problem->kind == PROBLEM_USAGE ? ERROR_USAGE : ERROR_SYSTEM,
				"%s%s%s", problem->file, *problem->file ? ": " : "", problem->text);
	}
	return true;
}

bool worker_commit(struct worker *worker, struct error *error)
{
	const struct job *const job = &worker->table->job;
	struct slot *const slot = slot_of(worker);

	if (!check_problems(&worker->problems, error) ||
	    (job->flush && !job->flush(worker, job->context, error)))
		return false;
	send_problems(worker);

	const struct commit_trailer trailer = { atomic_load(&slot->committed),
						worker->outbox.size };

	buffer_add(&worker->spool.pending, buffer_span(&worker->outbox));
	buffer_add_object(&worker->spool.pending, trailer);
	if (!spool_flush(&worker->spool, error))
		return false;
	atomic_store(&slot->committed, worker->spool.written);
	trace_note_commit();
	worker->outbox.size = 0;
	worker->has_uncommitted = false;
	return true;
}

/* Before a task: commits if memory is low or many messages are waiting, and frees the job's caches
 * if memory is still low. A task that may need the whole share so starts with nothing uncommitted,
 * and little is lost if it does not fit. */
static bool make_room(struct worker *worker, uint64_t share, uint64_t need, struct error *error)
{
	worker->is_low_on_memory = memory_left() < larger_of(need, share / 4);
	if (!worker->is_low_on_memory && worker->outbox.size < MOST_MESSAGES &&
	    worker->problems.count < MOST_PROBLEMS)
		return true;
	if (worker->has_uncommitted && !worker_commit(worker, error))
		return false;
	worker->is_low_on_memory = false;
	if (memory_left() < larger_of(need, share / 2))
		worker_release(worker);
	return true;
}

static bool run_task(struct worker *worker, struct span task, struct error *error)
{
	const struct task_table *const table = worker->table;

	worker->has_uncommitted = true;
	worker->scratch.size = 0;
	trace_begin_named(table->job.step, table->tasks_are_files ? span_of(task.data) : SPAN(""));

	const bool ok = table->job.run(worker, table->job.context, task, error);

	trace_end();
	problems_add_read_faults(&worker->problems);
	return ok;
}

/* `*next` is the first index in the deque that has not been prefetched. */
static void prefetch_tasks(struct worker *worker, uint32_t *next)
{
	const struct task_table *const table = worker->table;
	uint32_t head;
	const uint32_t size = deque_peek(&slot_of(worker)->deque, &head);
	const uint32_t end = head + (uint32_t)smaller_of(size, PREFETCH_DEPTH);

	if (!table->job.prefetch || !prefetch_pays(&worker->prefetch))
		return;
	if (*next < head || *next > head + PREFETCH_DEPTH)
		*next = head;
	for (; *next < end; ++*next)
		table->job.prefetch(task_table_description(table, table->order[*next]));
}

bool worker_drain(struct worker *worker, struct error *error)
{
	struct task_table *const table = worker->table;
	struct slot *const slot = slot_of(worker);
	const uint64_t share = memory_left();
	uint32_t next = 0;
	uint32_t task;

	worker->shared = table->shared;
	slot->latest = NO_TASK;
	while (task_table_next(table, worker->spool.id, &task)) {
		if (!make_room(worker, share, table->tasks[task].need, error))
			return false;
		prefetch_tasks(worker, &next);
		task_table_take(table, worker->spool.id, task);
		atomic_store(&slot->running, task);
		if (!run_task(worker, task_table_description(table, task), error))
			return false;
		atomic_store(&slot->running, NO_TASK);
		if (!check_problems(&worker->problems, error) || !worker_poll(worker, error))
			return false;
	}
	return !worker->has_uncommitted || worker_commit(worker, error);
}

static void deliver(struct span messages, const struct pass *pass, problem_list *problems)
{
	for (struct cursor cursor = cursor_over(messages); cursor.left > 0;) {
		struct message_header header;

		cursor_copy_object(&cursor, header);

		const struct span message = cursor_take(&cursor, header.size);

		if (header.type == MESSAGE_PROBLEM)
			receive_problem(message, problems);
		else
			pass->receive(pass->receiver, message);
	}
}

/* Reads the messages of the commit that ends at *commit_end, and sets that to the end of the
 * previous one. */
static bool read_commit(const struct spools *spools, uint32_t slot, uint64_t *commit_end,
			struct buffer *messages, struct error *error)
{
	struct commit_trailer trailer;
	struct extent extent = { slot, *commit_end - sizeof(trailer), sizeof(trailer) };

	messages->size = 0;
	if (!spools_read(spools, extent, messages, error))
		return false;
	memcpy(&trailer, messages->data, sizeof(trailer));
	*commit_end = trailer.previous_end;
	extent.offset -= trailer.messages_size;
	extent.size = trailer.messages_size;
	messages->size = 0;
	return spools_read(spools, extent, messages, error);
}

bool worker_collect(const struct task_table *table, const struct spools *spools, uint32_t slot,
		    uint64_t since, const struct pass *pass, problem_list *problems,
		    struct error *error)
{
	uint64_t commit_end = atomic_load(&table->slots[slot].committed);
	struct buffer messages = { 0 };
	bool ok = true;

	while (ok && commit_end > since) {
		ok = read_commit(spools, slot, &commit_end, &messages, error);
		if (ok)
			deliver(buffer_span(&messages), pass, problems);
	}
	buffer_free(&messages);
	return ok;
}
