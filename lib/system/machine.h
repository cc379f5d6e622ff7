/* What the system lets a run have. */
#ifndef COVFOLD_SYSTEM_MACHINE_H
#define COVFOLD_SYSTEM_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

struct machine {
	uint32_t processors;    /* by affinity and CPU quota */
	uint64_t memory;        /* bytes that all of the run's processes may take together */
	const char *limited_by; /* what sets that, for messages: "the cgroup's limit" */
	bool confined;          /* it is a limit, and not just what the machine has free */
	uint64_t per_process;   /* what ulimit leaves to each; UINT64_MAX if it is no limit */
};

/* `root` is as for cgroup_limits(). */
struct machine machine_probe(const char *root);

#endif
