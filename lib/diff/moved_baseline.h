/* Finds out that a baseline was made in another directory, from the paths that only one side has.
 *
 * Each such path of the baseline votes for the change of prefix that would turn it into the current
 * path that ends most like it. A change is accepted if it has more votes than there are sources
 * that show, by being on both sides, that the tree did not move. */
#ifndef COVFOLD_DIFF_MOVED_BASELINE_H
#define COVFOLD_DIFF_MOVED_BASELINE_H

#include "base/table.h"
#include "base/vector.h"

/* Zero it to begin, and fill the lists. The paths must outlive it. */
struct moved_baseline {
	span_list shared;
	span_list only_now;
	span_list only_before;
	struct table moves; /* by old prefix */
	struct arena arena;
};

/* Sorts the lists, and chooses the changes of prefix. */
void moved_baseline_find(struct moved_baseline *moved, struct span checkout);

/* Where a path of the baseline is now. A new path lives in `arena`, and ends in NUL. */
struct span moved_baseline_apply(const struct moved_baseline *moved, struct span path,
				 struct arena *arena);

void moved_baseline_free(struct moved_baseline *moved);

#endif
