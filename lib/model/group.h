/* All that is known of one path: a source for each test name and side, in the order of their keys.
 */
#ifndef COVFOLD_MODEL_GROUP_H
#define COVFOLD_MODEL_GROUP_H

#include "base/arena.h"
#include "base/vector.h"
#include "model/source.h"

struct source_group {
	struct source *sources;
	size_t count;
	struct arena *arena; /* for whatever is made of them */
	bool counts_leaders; /* in the totals, the functions that start on one line are one */
};

struct source_totals {
	struct span path;
	struct totals totals;
};

typedef VECTOR(struct source_totals) source_totals_list;

/* The sum over all tests and sides of a group that is not empty. If it has just one source, the
 * result shares that one's arrays. */
struct source group_sum(const struct source_group *group);

/* The same, but it shares nothing. */
struct source group_sum_apart(const struct source_group *group);

/* The sum over the tests of one side, which is empty if the side is. It shares nothing. */
struct source group_sum_of_side(const struct source_group *group, enum side side);

/* Of `sum`, which is made from the group. */
struct totals group_totals(const struct source_group *group, const struct source *sum);

/* Gives each source the least of the spellings that a fold which ignores case has kept. */
void group_restore_spelling(struct source_group *group);

void group_drop_empty(struct source_group *group);

#endif
