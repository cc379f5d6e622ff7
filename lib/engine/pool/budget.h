/* The memory budget: how one figure for the whole run is divided.
 *
 * Spools that are held in memory may take half. Each process has a fixed overhead, for what
 * base/memory.h does not count. The coordinator has first call on the rest, as it grows only
 * while the workers are idle and hold nothing; the workers share what it leaves. */
#ifndef COVFOLD_ENGINE_POOL_BUDGET_H
#define COVFOLD_ENGINE_POOL_BUDGET_H

#include <stdbool.h>

#include "base/number.h"

/* A process's code and stack, and what libraries allocate for themselves. */
#define PROCESS_OVERHEAD (4 * MIB)

/* With less than this each, workers would do little but spill. */
#define SMALLEST_SHARE (8 * MIB)

#define SMALLEST_BUDGET (2 * PROCESS_OVERHEAD)

struct budget {
	uint64_t total;       /* at least SMALLEST_BUDGET */
	const char *origin;   /* for messages: "--memory" */
	uint64_t per_process; /* a further limit on each */
	bool spools_in_memory;
};

#define NO_BUDGET ((struct budget){ UINT64_MAX, "no limit", UINT64_MAX, false })

uint64_t budget_for_spools(const struct budget *budget);

/* Below, `held` is what the coordinator holds already. */

/* How much more the coordinator may take, beside `idle` worker processes. */
uint64_t budget_for_coordinator(const struct budget *budget, uint64_t held, uint32_t idle);

/* How many of `wanted` worker processes it can feed; never 0. */
uint32_t budget_workers(const struct budget *budget, uint64_t held, uint32_t wanted);

/* What each of that many may take. */
uint64_t budget_share(const struct budget *budget, uint64_t held, uint32_t workers);

/* The total that would leave `need` to a single worker. */
uint64_t budget_needed(const struct budget *budget, uint64_t held, uint64_t need);

#endif
