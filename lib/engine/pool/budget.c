#include "engine/pool/budget.h"

uint64_t budget_for_spools(const struct budget *budget)
{
	return budget->spools_in_memory ? budget->total / 2 : UINT64_MAX;
}

static uint64_t soft_total(const struct budget *budget)
{
	return smaller_of(budget->total, budget->preferred);
}

/* What is left of `total` after the spools, the coordinator and each process's overhead. */
static uint64_t unclaimed(const struct budget *budget, uint64_t total, uint64_t held,
			  uint32_t workers)
{
	return subtract_saturating(budget->spools_in_memory ? total - total / 2 : total,
				   held + ((uint64_t)workers + 1) * PROCESS_OVERHEAD);
}

/* A worker that is forked now begins with the coordinator's address space. */
static uint64_t within_ulimit(const struct budget *budget, uint64_t held, uint64_t size)
{
	return smaller_of(smaller_of(size, SIZE_MAX),
			  subtract_saturating(budget->per_process, held + PROCESS_OVERHEAD));
}

uint64_t budget_for_coordinator(const struct budget *budget, uint64_t held, uint32_t idle)
{
	return within_ulimit(budget, held, unclaimed(budget, budget->total, held, idle));
}

uint32_t budget_workers(const struct budget *budget, uint64_t held, uint32_t wanted)
{
	const uint64_t affordable = unclaimed(budget, soft_total(budget), held, 0) /
				    (PROCESS_OVERHEAD + SMALLEST_SHARE);

	return (uint32_t)larger_of(smaller_of(affordable, wanted), 1);
}

uint64_t budget_share(const struct budget *budget, uint64_t held, uint32_t workers)
{
	const uint64_t total = workers > 1 ? soft_total(budget) : budget->total;

	return within_ulimit(budget, held, unclaimed(budget, total, held, workers) / workers);
}

uint64_t budget_needed(const struct budget *budget, uint64_t held, uint64_t need)
{
	const uint64_t total = add_saturating(held + 2 * PROCESS_OVERHEAD, need);

	return budget->spools_in_memory ? add_saturating(total, total) : total;
}
