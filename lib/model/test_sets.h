/* Which tests hit each point of one source. Points that the same tests hit share one set. */
#ifndef COVFOLD_MODEL_TEST_SETS_H
#define COVFOLD_MODEL_TEST_SETS_H

#include "model/group.h"
#include "model/test_name.h"

struct test_set {
	const uint32_t *tests; /* their numbers, ascending */
	uint32_t count;
	uint32_t lines; /* how many have this set */
};

struct test_sets {
	const struct test_set *items; /* in the order of their first points; item 0 is empty */
	size_t count;
	const uint32_t *of_line; /* parallel to the lines of the sum: an index into the items */
};

/* The result lives in the group's arena. `with_branches` adds the sets of branches and conditions.
 */
struct test_sets test_sets_find(const struct source_group *group, const struct source *sum,
				const struct test_list *list, bool with_branches);

#endif
