#include "system/cgroup.h"

#include "base/path.h"
#include "system/kernel.h"

struct search {
	const char *root;
	struct arena arena;
	struct cgroup_limits limits;
};

/* One line of /proc/self/cgroup. */
struct membership {
	struct span controllers; /* with commas between; empty for v2 */
	struct span path;
};

static struct span read_text(struct search *search, struct span directory, const char *name)
{
	struct buffer path = { 0 };

	buffer_printf(&path, "%s%.*s/%s", search->root, SPAN_ARGS(directory), name);

	const struct span text = kernel_text(buffer_string(&path), &search->arena);

	buffer_free(&path);
	return text;
}

static uint64_t read_number(struct search *search, struct span directory, const char *name,
			    uint64_t otherwise)
{
	return kernel_number(read_text(search, directory, name), otherwise);
}

static void lower_limit(uint64_t *tightest, uint64_t limit, uint64_t in_use)
{
	/* v1 spells "no limit" as the largest signed number of whole pages. */
	if (limit < INT64_MAX / 2)
		*tightest = smaller_of(*tightest, subtract_saturating(limit, in_use));
}

/* The page cache does not count as in use, because the kernel reclaims it on demand. */
static void read_memory_limits(struct search *search, struct span group, bool v2)
{
	const struct span statistics = read_text(search, group, "memory.stat");
	const uint64_t limit =
		v2 ? read_number(search, group, "memory.max", UINT64_MAX)
		   : smaller_of(read_number(search, group, "memory.limit_in_bytes", UINT64_MAX),
				kernel_field(statistics, "hierarchical_memory_limit", UINT64_MAX));
	const uint64_t in_use = kernel_field(statistics, v2 ? "anon" : "total_rss", 0) +
				kernel_field(statistics, v2 ? "shmem" : "total_shmem", 0);

	lower_limit(&search->limits.memory, limit, in_use);
	lower_limit(&search->limits.memory_high,
		    read_number(search, group, "memory.high", UINT64_MAX), in_use);
}

static void read_cpu_limit(struct search *search, struct span group, bool v2)
{
	struct span text = read_text(search, group, v2 ? "cpu.max" : "cpu.cfs_quota_us");
	const uint64_t quota = kernel_number(span_cut(&text, ' '), 0);
	const uint64_t period =
		v2 ? kernel_number(text, 0) : read_number(search, group, "cpu.cfs_period_us", 0);

	if (quota > 0 && period > 0)
		search->limits.processors =
			(uint32_t)smaller_of(search->limits.processors, (quota - 1) / period + 1);
}

static bool list_has(struct span list, struct span word)
{
	while (list.size > 0)
		if (span_equal(span_cut(&list, ','), word))
			return true;
	return false;
}

/* mountinfo writes a blank or a backslash as a backslash and three octal digits. */
static struct span unescape(struct span text, struct arena *arena)
{
	char *const plain = arena_alloc(arena, text.size);
	size_t size = 0;

	for (size_t i = 0; i < text.size; i++) {
		const char *const at = text.data + i;

		plain[size++] = *at;
		if (*at == '\\' && i + 3 < text.size) {
			plain[size - 1] = (char)((at[1] & 3) << 6 | (at[2] & 7) << 3 | (at[3] & 7));
			i += 3;
		}
	}
	return (struct span){ plain, size };
}

/* Reads the limits of the process's group and of its ancestors, up to the mount point. The mount
 * shows the hierarchy from `mount_root` down, which in a container is often just one group. */
static void read_ancestors(struct search *search, const struct membership *member,
			   struct span mount_root, struct span mount_point)
{
	const bool v2 = member->controllers.size == 0;
	struct span below = { 0 };

	if (!path_below(member->path, mount_root, &below) || span_starts_with(below, SPAN("..")))
		below = SPAN("");
	for (struct span group = path_resolve(&search->arena, mount_point, below);;
	     group = path_directory(group)) {
		if (v2 || list_has(member->controllers, SPAN("memory")))
			read_memory_limits(search, group, v2);
		if (v2 || list_has(member->controllers, SPAN("cpu")))
			read_cpu_limit(search, group, v2);
		if (group.size <= mount_point.size)
			return;
	}
}

static void try_mount(struct search *search, const struct membership *member, struct span line)
{
	struct span controllers = member->controllers;

	for (int skipped = 0; skipped < 3; skipped++)
		span_cut(&line, ' ');

	const struct span mount_root = span_cut(&line, ' ');
	const struct span mount_point = span_cut(&line, ' ');

	while (line.size > 0 && !span_equal(span_cut(&line, ' '), SPAN("-")))
		continue;

	const struct span type = span_cut(&line, ' ');

	span_cut(&line, ' '); /* the source; the options are left */
	if (controllers.size == 0 ? span_equal(type, SPAN("cgroup2"))
				  : span_equal(type, SPAN("cgroup")) &&
					    list_has(line, span_cut(&controllers, ',')))
		read_ancestors(search, member, unescape(mount_root, &search->arena),
			       unescape(mount_point, &search->arena));
}

struct cgroup_limits cgroup_limits(const char *root)
{
	struct search search = { .root = root, .limits = { UINT64_MAX, UINT64_MAX, UINT32_MAX } };
	const struct span mounts = read_text(&search, SPAN("/proc/self"), "mountinfo");

	for (struct span rest = read_text(&search, SPAN("/proc/self"), "cgroup"); rest.size > 0;) {
		struct membership member = { .path = span_cut(&rest, '\n') };

		span_cut(&member.path, ':');
		member.controllers = span_cut(&member.path, ':');
		for (struct span lines = mounts; lines.size > 0;)
			try_mount(&search, &member, span_cut(&lines, '\n'));
	}
	arena_free(&search.arena);
	return search.limits;
}
