/* The processors and memory that the system allows a run. */
#ifndef COVFOLD_SYSTEM_MACHINE_H
#define COVFOLD_SYSTEM_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

struct machine {
	uint32_t processors;    /* by affinity and CPU quota */
	uint64_t memory;        /* bytes that all of the run's processes may take together */
	const char *limited_by; /* what sets that, for messages: "the cgroup's limit" */
	uint64_t soft_memory;   /* above this the run is throttled; UINT64_MAX if it never is */
	bool confined;          /* some limit is lower than the available memory */
	uint64_t per_process;   /* what ulimit leaves to each process; UINT64_MAX for no limit */
};

/* `root` is as for cgroup_limits(). */
struct machine machine_probe(const char *root);

#endif
