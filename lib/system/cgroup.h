/* The limits that control groups, v1 and v2, put on this process. The tightest of its own group
 * and of those above it counts. */
#ifndef COVFOLD_SYSTEM_CGROUP_H
#define COVFOLD_SYSTEM_CGROUP_H

#include <stdint.h>

struct cgroup_limits {
	uint64_t memory; /* bytes, less those that are taken for good; UINT64_MAX for no limit */
	uint32_t processors; /* the CPU quota, rounded up; UINT32_MAX for none */
};

/* `root` goes before /proc and the mount points: it is empty, except in tests. */
struct cgroup_limits cgroup_limits(const char *root);

#endif
