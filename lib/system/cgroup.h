/* The limits that control groups, v1 and v2, put on this process. The tightest limit of its own
 * group and of the groups above it applies. */
#ifndef COVFOLD_SYSTEM_CGROUP_H
#define COVFOLD_SYSTEM_CGROUP_H

#include <stdint.h>

struct cgroup_limits {
	/* In bytes, less the memory in use that the kernel cannot reclaim; UINT64_MAX for no limit
	 */
	uint64_t memory;
	uint64_t memory_high; /* above this the kernel only throttles */

	uint32_t processors; /* the CPU quota, rounded up; UINT32_MAX for none */
};

/* `root` is prepended to /proc and to the mount points. It is empty except in tests. */
struct cgroup_limits cgroup_limits(const char *root);

#endif
