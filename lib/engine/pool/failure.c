#include "engine/pool/failure.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>

/* A pass gives up after more deaths than the sum of these. */
enum {
	MOST_DEATHS = 16,
	MOST_DEATHS_PER_WORKER = 4,
};

void failure_describe_death(int status, char *text, size_t size)
{
	if (WIFSIGNALED(status))
		snprintf(text, size, "was killed by signal %d (%s)", WTERMSIG(status),
			 strsignal(WTERMSIG(status)));
	else
		snprintf(text, size, "exited with status %d", WEXITSTATUS(status));
}

/* Returns what the worker was working on. The last byte of `subject` is always NUL, even if the
 * worker died while writing it. */
static const char *subject_of(const struct failures *failures, const struct slot *slot)
{
	if (slot->latest != NO_TASK && slot->subject[0])
		return slot->subject;
	if (slot->latest != NO_TASK && failures->pass->tasks_are_files)
		return task_table_description(failures->table, slot->latest).data;
	return "one part of the output";
}

/* Records that a worker died running `task`. Returns true if that has happened before. */
static bool add_suspect(struct failures *failures, uint32_t task)
{
	if (task == NO_TASK || task_table_state(failures->table, task) == TASK_COMMITTED)
		return false;
	for (size_t i = 0; i < failures->suspects.count; i++)
		if (failures->suspects.items[i] == task)
			return true;
	*vector_push(&failures->suspects) = task;
	return false;
}

bool failure_note_death(struct failures *failures, uint32_t slot, pid_t pid, const char *death,
			problem_list *problems, struct error *error)
{
	const struct slot *const dead = &failures->table->slots[slot];
	const char *const activity = failures->pass->activity;

	if (add_suspect(failures, atomic_load(&dead->running)))
		return fail_as(error, ERROR_SYSTEM, "two workers died %s %s; the second %s",
			       activity, subject_of(failures, dead), death);
	if (++failures->deaths > MOST_DEATHS + MOST_DEATHS_PER_WORKER * failures->table->slot_count)
		return fail_as(error, ERROR_SYSTEM, "workers keep dying while %s; the latest %s",
			       activity, death);
	problems_add(problems, PROBLEM_WORKER_LOST, "", 0, "worker process %ld %s while %s",
		     (long)pid, death, activity);
	return true;
}

/* `needed` is only an estimate, because the work stopped when memory ran out. */
static void explain_shortage(const char *activity, const char *subject, const struct budget *budget,
			     uint64_t needed, struct error *error)
{
	const bool by_ulimit = budget->per_process < budget->total;
	const uint64_t limit = by_ulimit ? budget->per_process : budget->total;

	if (limit == UINT64_MAX || needed <= limit)
		error_set(error, ERROR_MEMORY, "out of memory while %s %s", activity, subject);
	else
		error_set(error, ERROR_MEMORY,
			  "%s %s needs a memory budget of about %" PRIu64
			  " MB, and %s allows %" PRIu64 " MB",
			  activity, subject, in_megabytes(needed),
			  by_ulimit ? "ulimit" : budget->origin, limit / MIB);
}

void failure_task_too_large(const struct failures *failures, uint32_t slot,
			    const struct budget *budget, uint64_t held, struct error *error)
{
	const struct slot *const dead = &failures->table->slots[slot];
	const struct pass *const pass = failures->pass;
	uint64_t need = add_saturating(dead->wanted, dead->wanted);

	if (dead->latest != NO_TASK)
		need = larger_of(need, dead->need);
	if (dead->latest != NO_TASK && pass->estimate_memory)
		need = larger_of(need, pass->estimate_memory(task_table_description(failures->table,
										    dead->latest)));
	explain_shortage(pass->activity, subject_of(failures, dead), budget,
			 budget_needed(budget, held, larger_of(need, SMALLEST_SHARE)), error);
}

void failure_coordinator_too_large(const struct budget *budget, uint64_t wanted,
				   struct error *error)
{
	explain_shortage("keeping", "track of all the files", budget,
			 budget_needed(budget, wanted, larger_of(budget->total, wanted)), error);
}

void failures_free(struct failures *failures)
{
	vector_free(&failures->suspects);
}
