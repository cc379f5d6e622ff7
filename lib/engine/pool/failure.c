#include "engine/pool/failure.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>

enum {
	SPARE_LIVES = 16, /* deaths allowed in a pass, besides LIVES_PER_WORKER */
	LIVES_PER_WORKER = 4,
};

static void describe_death(int status, char *text, size_t size)
{
	if (WIFSIGNALED(status))
		snprintf(text, size, "was killed by signal %d (%s)", WTERMSIG(status),
			 strsignal(WTERMSIG(status)));
	else
		snprintf(text, size, "exited with status %d", WEXITSTATUS(status));
}

/* What the worker of `slot` was last at. Its subject always ends in the last byte at the latest. */
static const char *subject_of(const struct failures *failures, const struct slot *slot)
{
	if (slot->latest != NO_TASK && slot->subject[0])
		return slot->subject;
	if (slot->latest != NO_TASK && failures->pass->tasks_are_files)
		return task_table_description(failures->table, slot->latest).data;
	return "one part of the output";
}

/* Returns true if `task` had killed a worker before. */
static bool accuse(struct failures *failures, uint32_t task)
{
	if (task == NO_TASK || task_table_state(failures->table, task) == TASK_COMMITTED)
		return false;
	for (size_t i = 0; i < failures->suspects.count; i++)
		if (failures->suspects.items[i] == task)
			return true;
	*vector_push(&failures->suspects) = task;
	return false;
}

bool failure_note_death(struct failures *failures, uint32_t slot, pid_t pid, int status,
			problem_list *problems, struct error *error)
{
	const struct slot *const place = &failures->table->slots[slot];
	const char *const activity = failures->pass->activity;
	char death[128];

	describe_death(status, death, sizeof(death));
	if (accuse(failures, atomic_load(&place->running)))
		return fail_as(error, ERROR_SYSTEM, "two workers died %s %s; the second %s",
			       activity, subject_of(failures, place), death);
	if (++failures->deaths > SPARE_LIVES + LIVES_PER_WORKER * failures->table->slot_count)
		return fail_as(error, ERROR_SYSTEM, "workers keep dying while %s; the latest %s",
			       activity, death);
	problems_add(problems, PROBLEM_WORKER_LOST, "", 0, "worker process %ld %s while %s",
		     (long)pid, death, activity);
	return true;
}

/* The work was broken off, so what it would have taken can only be estimated. */
static void explain(const char *activity, const char *subject, const struct budget *budget,
		    uint64_t needed, struct error *error)
{
	const bool by_ulimit = budget->per_process < budget->total;
	const uint64_t limit = by_ulimit ? budget->per_process : budget->total;

	if (limit == UINT64_MAX || needed <= limit)
		error_set(error, ERROR_SYSTEM, "out of memory while %s %s", activity, subject);
	else
		error_set(error, ERROR_SYSTEM,
			  "%s %s needs a memory budget of about %" PRIu64
			  " MB, and %s allows %" PRIu64 " MB",
			  activity, subject, in_megabytes(needed),
			  by_ulimit ? "ulimit" : budget->origin, limit / MIB);
}

void failure_task_too_large(const struct failures *failures, uint32_t slot,
			    const struct budget *budget, uint64_t held, struct error *error)
{
	const struct slot *const place = &failures->table->slots[slot];
	const struct pass *const pass = failures->pass;
	uint64_t need = add_saturating(place->wanted, place->wanted);

	if (place->latest != NO_TASK)
		need = larger_of(need, place->need);
	if (place->latest != NO_TASK && pass->estimate_memory)
		need = larger_of(need, pass->estimate_memory(task_table_description(
					       failures->table, place->latest)));
	explain(pass->activity, subject_of(failures, place), budget,
		budget_needed(budget, held, larger_of(need, SMALLEST_SHARE)), error);
}

void failure_coordinator_too_large(const struct budget *budget, uint64_t wanted,
				   struct error *error)
{
	explain("keeping", "track of all the files", budget,
		budget_needed(budget, wanted, larger_of(budget->total, wanted)), error);
}

void failures_free(struct failures *failures)
{
	vector_free(&failures->suspects);
}
