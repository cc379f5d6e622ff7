#include "engine/inquest.h"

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

/* What the worker of `seat` was last at. Its subject always ends in the last byte at the latest. */
static const char *subject_of(const struct inquest *inquest, const struct seat *seat)
{
	if (seat->latest != NO_TASK && seat->subject[0])
		return seat->subject;
	if (seat->latest != NO_TASK && inquest->pass->tasks_are_files)
		return board_description(inquest->board, seat->latest).data;
	return "one part of the output";
}

/* Gives true if `task` had killed a worker before. */
static bool accuse(struct inquest *inquest, uint32_t task)
{
	if (task == NO_TASK || board_state(inquest->board, task) == TASK_COMMITTED)
		return false;
	for (size_t i = 0; i < inquest->suspects.count; i++)
		if (inquest->suspects.items[i] == task)
			return true;
	*vector_push(&inquest->suspects) = task;
	return false;
}

bool inquest_death(struct inquest *inquest, uint32_t seat, pid_t pid, int status,
		   problem_list *problems, struct error *error)
{
	const struct seat *const place = &inquest->board->seats[seat];
	const char *const activity = inquest->pass->activity;
	char death[128];

	describe_death(status, death, sizeof(death));
	if (accuse(inquest, atomic_load(&place->running)))
		return fail_as(error, PROBLEM_SYSTEM, "two workers died %s %s; the second %s",
			       activity, subject_of(inquest, place), death);
	if (++inquest->deaths > SPARE_LIVES + LIVES_PER_WORKER * inquest->board->seat_count)
		return fail_as(error, PROBLEM_SYSTEM, "workers keep dying while %s; the latest %s",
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
		error_set(error, PROBLEM_SYSTEM, "out of memory while %s %s", activity, subject);
	else
		error_set(error, PROBLEM_SYSTEM,
			  "%s %s needs a memory budget of about %" PRIu64
			  " MB, and %s allows %" PRIu64 " MB",
			  activity, subject, in_megabytes(needed),
			  by_ulimit ? "ulimit" : budget->origin, limit / MIB);
}

void inquest_too_large(const struct inquest *inquest, uint32_t seat, const struct budget *budget,
		       uint64_t held, struct error *error)
{
	const struct seat *const place = &inquest->board->seats[seat];
	const struct pass *const pass = inquest->pass;
	uint64_t need = add_saturating(place->wanted, place->wanted);

	if (place->latest != NO_TASK)
		need = larger_of(need, place->need);
	if (place->latest != NO_TASK && pass->appraise)
		need = larger_of(need,
				 pass->appraise(board_description(inquest->board, place->latest)));
	explain(pass->activity, subject_of(inquest, place), budget,
		budget_needed(budget, held, larger_of(need, SMALLEST_SHARE)), error);
}

void inquest_coordinator(const struct budget *budget, uint64_t wanted, struct error *error)
{
	explain("keeping", "track of all the files", budget,
		budget_needed(budget, wanted, larger_of(budget->total, wanted)), error);
}

void inquest_free(struct inquest *inquest)
{
	vector_free(&inquest->suspects);
}
