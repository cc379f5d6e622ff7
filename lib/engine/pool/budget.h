/* The memory budget: how one figure for the whole run is divided.
 *
 * Spools on a tmpfs may take half. Each process has a fixed overhead, for what base/memory.h does
 * not count. The coordinator may use all the rest, because it grows only while the workers are idle
 * and hold no memory. The workers get equal shares of what it leaves. */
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

	/* A soft limit, above which the kernel only slows the run down. Several workers together
	 * keep within it. A single worker, and the coordinator, may exceed it rather than fail. */
	uint64_t preferred;
};

#define NO_BUDGET ((struct budget){ UINT64_MAX, "no limit", UINT64_MAX, false, UINT64_MAX })

uint64_t budget_for_spools(const struct budget *budget);

/* In these functions, `held` is the memory that the coordinator already holds. */

/* How much more the coordinator may take, beside `idle` worker processes. */
uint64_t budget_for_coordinator(const struct budget *budget, uint64_t held, uint32_t idle);

/* How many of `wanted` workers the budget has room for; at least 1. */
uint32_t budget_workers(const struct budget *budget, uint64_t held, uint32_t wanted);

/* The memory that each of `workers` workers may use. */
uint64_t budget_share(const struct budget *budget, uint64_t held, uint32_t workers);

/* The total budget that would leave `need` bytes for a single worker. */
uint64_t budget_needed(const struct budget *budget, uint64_t held, uint64_t need);

#endif
