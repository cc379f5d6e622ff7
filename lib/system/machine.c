#include "system/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "system/cgroup.h"
#include "system/kernel.h"

static uint32_t allowed_processors(void)
{
	cpu_set_t allowed[16]; /* one set is too small for the kernel of a very large machine */

	if (sched_getaffinity(0, sizeof(allowed), allowed) == 0)
		return (uint32_t)CPU_COUNT_S(sizeof(allowed), allowed);

	const long online = sysconf(_SC_NPROCESSORS_ONLN);

	return online > 0 ? (uint32_t)online : 1;
}

/* A figure in kB from a file in /proc, as bytes; `otherwise` if there is none. */
static uint64_t proc_bytes(const char *root, const char *file, const char *name, uint64_t otherwise)
{
	struct arena arena = { 0 };
	struct buffer path = { 0 };

	buffer_printf(&path, "%s/proc/%s", root, file);

	const uint64_t figure =
		kernel_field(kernel_text(buffer_string(&path), &arena), name, UINT64_MAX);

	buffer_free(&path);
	arena_free(&arena);
	return figure == UINT64_MAX ? otherwise : figure * KIB;
}

static uint64_t left_of_ulimit(uint8_t resource, const char *root, const char *usage_field)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
		return UINT64_MAX;
	return subtract_saturating(limit.rlim_cur, proc_bytes(root, "self/status", usage_field, 0));
}

/* Leaves an eighth to the kernel, for page tables and for file data that is not yet on disk. */
static uint64_t less_kernel_reserve(uint64_t memory)
{
	return memory == UINT64_MAX ? memory : memory - memory / 8;
}

static void apply_limit(struct machine *machine, uint64_t memory, const char *cause)
{
	if (memory >= machine->memory)
		return;
	machine->memory = memory;
	machine->limited_by = cause;
	machine->confined = true;
}

struct machine machine_probe(const char *root)
{
	const struct cgroup_limits cgroup = cgroup_limits(root);
	struct machine machine = {
		.processors = (uint32_t)smaller_of(allowed_processors(), cgroup.processors),
		.memory = less_kernel_reserve(
			proc_bytes(root, "meminfo", "MemAvailable:", UINT64_MAX)),
		.soft_memory = less_kernel_reserve(cgroup.memory_high),
		.limited_by = "the available memory",
		.per_process = smaller_of(left_of_ulimit(RLIMIT_AS, root, "VmSize:"),
					  left_of_ulimit(RLIMIT_DATA, root, "VmData:")),
	};

	apply_limit(&machine, less_kernel_reserve(cgroup.memory), "the cgroup's limit");
	apply_limit(&machine, machine.per_process, "ulimit");
	machine.confined |= machine.soft_memory < machine.memory;
	return machine;
}
