/* Which of an option's values have had an effect. Make this before the pool starts: it is shared by
 * all processes, so that the coordinator can tell which never did. */
#ifndef COVFOLD_PATH_USES_H
#define COVFOLD_PATH_USES_H

#include <stdatomic.h>

#include "model/problem.h"

struct uses {
	const char *option; /* with its dashes */
	const string_list *values;
	atomic_bool *used; /* one for each value, and one more for the owner */
};

struct uses uses_new(const char *option, const string_list *values);
void uses_free(struct uses *uses);

static inline void uses_mark(const struct uses *uses, size_t index)
{
	/* Read first, to avoid bouncing the cache line between workers. */
	if (!atomic_load(&uses->used[index]))
		atomic_store(&uses->used[index], true);
}

/* `what` is what the values are matched against: "source".  */
void uses_report(const struct uses *uses, const char *what, problem_list *problems);

#endif
