/* Set operations between the two sides of a group. They ask which points exist, not which were
 * hit, and a side has a point if any of its tests does. MC/DC goes by whole lines, as in lcov.
 * Afterwards only the main side is left. */
#ifndef COVFOLD_FILTER_SETS_H
#define COVFOLD_FILTER_SETS_H

#include "model/group.h"

enum set_operation {
	SET_UNION,     /* there is no other side */
	SET_INTERSECT, /* the points of both sides, with the counts of both, each under its test */
	SET_SUBTRACT,  /* the points that only the main side has */
};

/* The functions and blocks of the two sides must have been settled and paired. */
void sets_apply(struct source_group *group, enum set_operation operation);

#endif
