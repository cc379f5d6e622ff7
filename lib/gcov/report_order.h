/* The order in which gcov reports the members of groups.
 *
 * It decides which labelled branch blocks of two objects are paired, so it must be matched
 * exactly, ties included. gcov orders a group by start column with an introsort, which keeps
 * ties in notes order for up to 16 members and shuffles them, predictably, beyond that. */
#ifndef COVFOLD_GCOV_REPORT_ORDER_H
#define COVFOLD_GCOV_REPORT_ORDER_H

#include "gcov/layout.h"

/* For each grouped function, a number that is lower for those reported earlier in its file. */
const uint32_t *report_order(const struct notes *notes, const struct layout *layout,
			     struct arena *arena);

#endif
