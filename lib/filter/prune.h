/* Removing records by their line, which is all that most filters do. */
#ifndef COVFOLD_FILTER_PRUNE_H
#define COVFOLD_FILTER_PRUNE_H

#include "model/group.h"
#include "model/line_set.h"

typedef bool line_test(const void *context, uint32_t line);

/* Removes the `records` on the lines that pass the test, from each source of the group. Of a
 * source that is still regions, it notes the lines; see regions.h. */
void prune(struct source_group *group, uint32_t records, line_test *test, const void *context);

static inline void prune_set(struct source_group *group, uint32_t records, const line_set *lines)
{
	if (lines->count > 0)
		prune(group, records, line_set_has, lines);
}

#endif
