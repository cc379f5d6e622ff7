/* The branches of one object: a block of them for each line record that has any.
 * Everything lives in the object's arena. */
#ifndef COVFOLD_GCOV_BRANCHES_H
#define COVFOLD_GCOV_BRANCHES_H

#include "gcov/cleanup.h"
#include "gcov/hits.h"

struct branches {
	struct object *object;
	struct branch_site **site_of; /* by record, the latest; NULL where there is no branch */
	struct branch_site **sites;
	uint32_t site_count;

	const enum branch_cause *causes; /* by attachment; NULL unless at source level */
};

/* Fails as object_prepare() does.
 *
 * At `source_level`, a call that may throw has no branches, and there are no labels to keep
 * instances apart. Clean-up gets the kind BRANCH_EXCEPTION, for the finishing step to remove. */
bool branches_start(struct branches *branches, struct object *object, bool source_level,
		    struct error *error);

/* Call this after each object_count(). */
void branches_add_latest(struct branches *branches);

enum routes_wanted {
	ROUTES_TO_DEAD_ENDS, /* which the filters go by */
	ROUTES_THAT_RAN,     /* also all those of the functions that were called so far */
	ROUTES_OF_ALL,
};

void branches_find_routes(const struct branches *branches, enum routes_wanted wanted);

/* Calls hits_watch() for each block. */
void branches_watch(const struct branches *branches, struct hits *hits);

void branches_fold(const struct branches *branches, const struct object_target *target);

#endif
