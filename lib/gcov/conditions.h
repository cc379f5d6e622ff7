/* The MC/DC groups of one object. As in lcov, a sense of a term counts the instances and the
 * counts files that covered it, not executions. Everything lives in the object's arena. */
#ifndef COVFOLD_GCOV_CONDITIONS_H
#define COVFOLD_GCOV_CONDITIONS_H

#include "gcov/hits.h"

struct conditions {
	struct condition_site *first_site;
};

struct conditions conditions_start(const struct object *object);
void conditions_add_counts(const struct conditions *conditions,
			   const struct function_counts *counts);

/* Calls hits_watch() for each group. */
void conditions_watch(const struct conditions *conditions, struct hits *hits);

void conditions_fold(const struct conditions *conditions, const struct object_target *target);

#endif
