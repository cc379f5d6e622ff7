/* All the data for one path: one source for each test name and side, sorted by key. */
#ifndef COVFOLD_MODEL_GROUP_H
#define COVFOLD_MODEL_GROUP_H

#include "base/arena.h"
#include "base/vector.h"
#include "model/source.h"

struct source_group {
	struct source *sources;
	size_t count;
	struct arena *arena; /* for anything derived from the sources */
	struct function
		*instances; /* the functions of the sum, before their instances were united */
	size_t instance_count;
	/* Of the instances that start on one line, at the index of the first (cxx/families.h) */
	const struct family_list *instance_families;
	bool counts_leaders; /* the totals count functions that start on one line as one */
	bool is_sparse;      /* its tests lack records that they missed; see sparse.h */
	bool from_regions;   /* some of the data is LLVM's source-based coverage */
};

struct source_totals {
	struct span path;
	struct totals totals;
};

typedef VECTOR(struct source_totals) source_totals_list;

/* The sum over all tests and sides of a group that is not empty. If it has just one source, the
 * result shares that one's arrays. */
struct source group_sum(const struct source_group *group);

/* Like group_sum(), but the result never shares arrays with the group. */
struct source group_sum_apart(const struct source_group *group);

/* The sum over the tests of one side; empty if that side has no data. It shares no arrays with the
 * group. */
struct source group_sum_of_side(const struct source_group *group, enum side side);

/* Returns the totals of `sum`, a sum of this group, counting functions as the group specifies. */
struct totals group_totals(const struct source_group *group, const struct source *sum);

/* The claims of all its sources about their text. */
struct claims group_stamp(const struct source_group *group);

/* After a fold that ignored case: sets the path of every source to the original spelling that sorts
 * first. */
void group_restore_spelling(struct source_group *group);

/* After keys were edited: sorts the sources, and adds up those whose keys are now equal. */
void group_join_equal_keys(struct source_group *group);

/* The group with each test name that is not clean replaced by `rename`, which is one of the
 * functions of test_name.h. The result shares arrays with the group. */
struct source_group group_with_test_names(const struct source_group *group,
					  struct span (*rename)(struct span name,
								struct arena *arena));

void group_drop_empty(struct source_group *group);

#endif
