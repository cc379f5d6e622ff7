/* The limits that the system sets, read from made-up files. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/number.h"
#include "engine/pool/budget.h"
#include "suites.h"
#include "system/cgroup.h"
#include "system/machine.h"

#define V2_MOUNT "30 1 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n"

struct made_file {
	const char *path;
	const char *text;
};

static const struct {
	struct made_file files[10];
	uint64_t memory;
	uint32_t processors;
} systems[] = {
	{ { { 0 } }, UINT64_MAX, UINT32_MAX },
	/* v2: the parent is the tighter in memory, and its page cache does not count as taken. */
	{ { { "proc/self/cgroup", "0::/jobs/7\n" },
	    { "proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda rw\n" V2_MOUNT },
	    { "sys/fs/cgroup/jobs/memory.max", "1000\n" },
	    { "sys/fs/cgroup/jobs/memory.stat", "anon_thp 5\nanon 300\nfile 600\nshmem 20\n" },
	    { "sys/fs/cgroup/jobs/cpu.max", "max 100000\n" },
	    { "sys/fs/cgroup/jobs/7/memory.max", "900\n" },
	    { "sys/fs/cgroup/jobs/7/cpu.max", "250000 100000\n" } },
	  680,
	  3 },
	/* v2 in a container with a namespace of its own */
	{ { { "proc/self/cgroup", "0::/\n" },
	    { "proc/self/mountinfo", V2_MOUNT },
	    { "sys/fs/cgroup/memory.max", "max\n" },
	    { "sys/fs/cgroup/memory.high", "4096\n" },
	    { "sys/fs/cgroup/cpu.max", "1000 100000\n" } },
	  UINT64_MAX,
	  1 },
	/* v1 in a container, which mounts only its own group */
	{ { { "proc/self/cgroup",
	      "5:cpuset:/docker/a\n4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n" },
	    { "proc/self/mountinfo",
	      "1 0 0:1 /docker/a /c/set ro - cgroup cgroup rw,cpuset\n"
	      "2 0 0:2 /docker/a /c/m\\040m ro - cgroup cgroup rw,memory\n"
	      "3 0 0:3 /docker/a /c/cpu ro - cgroup cgroup rw,cpu,cpuacct\n" },
	    { "c/m m/memory.limit_in_bytes", "9223372036854771712\n" },
	    { "c/m m/memory.stat", "hierarchical_memory_limit 8000\ntotal_rss 500\n" },
	    { "c/cpu/cpu.cfs_quota_us", "200000\n" },
	    { "c/cpu/cpu.cfs_period_us", "100000\n" } },
	  7500,
	  2 },
	/* v1 with no limits */
	{ { { "proc/self/cgroup", "4:memory:/a\n2:cpu:/\n0::/\n" },
	    { "proc/self/mountinfo", "2 0 0:2 / /m rw - cgroup cgroup rw,memory\n"
				     "3 0 0:3 / /c rw - cgroup cgroup rw,cpu\n" V2_MOUNT },
	    { "m/a/memory.limit_in_bytes", "9223372036854771712\n" },
	    { "c/cpu.cfs_quota_us", "-1\n" },
	    { "c/cpu.cfs_period_us", "100000\n" } },
	  UINT64_MAX,
	  UINT32_MAX },
};

static void make_file(const char *root, const struct made_file *file)
{
	struct buffer path = { 0 };

	buffer_printf(&path, "%s/%s", root, file->path);
	for (size_t i = strlen(root) + 1; i < path.size; i++) {
		if (path.data[i] != '/')
			continue;
		path.data[i] = '\0';
		mkdir(path.data, 0700);
		path.data[i] = '/';
	}

	FILE *const stream = fopen(buffer_string(&path), "w");

	ck_assert(stream && fputs(file->text, stream) >= 0 && fclose(stream) == 0);
	buffer_free(&path);
}

static struct buffer make_root(const struct made_file *files)
{
	struct buffer root = { 0 };

	buffer_printf(&root, "%s/covfold-root-XXXXXX", temporary_directory());
	ck_assert_ptr_nonnull(mkdtemp(root.data));
	for (; files->path; files++)
		make_file(root.data, files);
	return root;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	(void)place;
	return remove(path);
}

static void remove_root(struct buffer *root)
{
	ck_assert_int_eq(nftw(root->data, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
	buffer_free(root);
}

START_TEST(the_tightest_group_sets_the_limits)
{
	struct buffer root = make_root(systems[_i].files);
	const struct cgroup_limits limits = cgroup_limits(root.data);

	remove_root(&root);
	ck_assert_uint_eq(limits.memory, systems[_i].memory);
	ck_assert_uint_eq(limits.processors, systems[_i].processors);
}
END_TEST

START_TEST(a_run_gets_seven_eighths_of_the_lesser_of_limit_and_free_memory)
{
	const struct made_file files[] = {
		{ "proc/self/cgroup", "0::/\n" },
		{ "proc/self/mountinfo", V2_MOUNT },
		{ "proc/meminfo", "MemTotal: 999999 kB\nMemAvailable:    16384 kB\n" },
		{ "sys/fs/cgroup/memory.max", _i ? "8388608\n" : "33554432\n" },
		{ "sys/fs/cgroup/cpu.max", "100000 100000\n" },
		{ 0 },
	};
	struct buffer root = make_root(files);
	const struct machine machine = machine_probe(root.data);

	remove_root(&root);
	ck_assert_uint_eq(machine.memory, (_i ? 7 : 14) * MIB);
	ck_assert_str_eq(machine.limited_by, _i ? "the cgroup's limit" : "the available memory");
	ck_assert_uint_eq(machine.processors, 1);
}
END_TEST

START_TEST(memory_high_limits_the_workers_but_refuses_nothing)
{
	const struct made_file files[] = {
		{ "proc/self/cgroup", "0::/\n" },
		{ "proc/self/mountinfo", V2_MOUNT },
		{ "proc/meminfo", "MemAvailable: 1048576 kB\n" },
		{ "sys/fs/cgroup/memory.high", "33554432\n" },
		{ 0 },
	};
	struct buffer root = make_root(files);
	const struct machine machine = machine_probe(root.data);
	const struct budget budget = { .total = machine.memory,
				       .per_process = UINT64_MAX,
				       .preferred = machine.soft_memory };

	remove_root(&root);
	ck_assert_uint_eq(machine.memory, 896 * MIB);
	ck_assert_uint_eq(machine.soft_memory, 28 * MIB);
	ck_assert(machine.confined);

	/* Each process has an overhead of 4 MB, and a worker needs a share of 8 MB. */
	ck_assert_uint_eq(budget_workers(&budget, 0, 64), 2);
	ck_assert_uint_eq(budget_share(&budget, 0, 2), 8 * MIB);
	ck_assert_uint_eq(budget_share(&budget, 0, 1), 888 * MIB);
	ck_assert_uint_eq(budget_for_coordinator(&budget, 100 * MIB, 0), 792 * MIB);
}
END_TEST

void add_machine_tests(TCase *tests)
{
	tcase_add_test(tests, memory_high_limits_the_workers_but_refuses_nothing);
	tcase_add_loop_test(tests, the_tightest_group_sets_the_limits, 0, COUNT_OF(systems));
	tcase_add_loop_test(tests, a_run_gets_seven_eighths_of_the_lesser_of_limit_and_free_memory,
			    0, 2);
}
