#include "run/build_times.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/path.h"
#include "diff/git.h"
#include "path/disk.h"

/* A copy takes the files in any order, so about half of the counts come before their objects. */
enum { EARLY_SHARE_OF_A_COPY = 4 };

void build_times_add(struct build_times *times, const struct file_entry *object, uint64_t ran)
{
	const uint64_t made = object->identity.state.modified;

	times->newest = larger_of(times->newest, made);
	times->runs += ran > 0;
	times->early_runs += ran > 0 && ran < made && object->changed == made;
}

struct source_search {
	uint64_t before;
	struct disk_cache disk;
};

static bool is_old_source(void *context, int directory, const char *name)
{
	const struct source_search *const search = context;
	const enum source_role role = usual_role_of(span_of(name));
	struct stat status;

	return role != ROLE_OTHER && role != ROLE_GENERATOR_INPUT &&
	       fstatat(directory, name, &status, 0) == 0 &&
	       file_times_of(&status).earliest <= search->before;
}

static bool is_build_directory(void *context, const char *path)
{
	return disk_is_build_directory(&((struct source_search *)context)->disk, span_of(path));
}

/* Generated sources come and go with the build, so they must not count. git knows best which those
 * are. */
static bool has_source_before(struct span root, uint64_t time)
{
	struct source_search search = { .before = time };
	struct arena arena = { 0 };
	struct span tracked = git_list_tracked(root, &arena);
	bool found = tracked.size == 0 &&
		     file_find_below(root.data, is_old_source, is_build_directory, &search);

	while (!found && tracked.size > 0)
		found = is_old_source(&search, AT_FDCWD,
				      path_resolve(&arena, root, span_cut(&tracked, '\0')).data);
	disk_forget(&search.disk);
	arena_free(&arena);
	return found;
}

struct tree_facts build_times_judge(const struct build_times *times, const struct plan *plan)
{
	const struct span root = places_project(&plan->places);
	struct tree_facts facts = { .was_copied = times->early_runs > 0 &&
						  times->early_runs * EARLY_SHARE_OF_A_COPY >=
							  times->runs };

	facts.times_tell = !facts.was_copied && locator_saw_outdated(plan->locator) &&
			   has_source_before(root, times->newest);
	facts.has_sources =
		locator_saw_missing(plan->locator) && has_source_before(root, UINT64_MAX);
	return facts;
}
