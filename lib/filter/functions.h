/* The steps on a source's functions that do not commute with adding, and so come last.
 * Each leaves the functions sorted. New names live in `arena`. */
#ifndef COVFOLD_FILTER_FUNCTIONS_H
#define COVFOLD_FILTER_FUNCTIONS_H

#include "base/arena.h"
#include "model/group.h"
#include "model/problem.h"

/* Names may become equal, so functions_settle() must follow. */
void functions_demangle(struct source *source, struct arena *arena);

/* A tracefile has one end line for all functions that start on a line: the largest is taken.
 * And it has one start line for a name: functions with one name become one, at the smallest.
 * The second does not commute with adding, so a fragment leaves it out (`whole` is false).
 * All tests and sides of the group end up in agreement. */
void functions_settle(struct source_group *group, bool whole, problem_list *problems);

/* The rest need the functions settled. */

/* A function with no end line ends on the last line before the next one starts. */
void functions_derive_ends(struct source_group *group);

/* Adds up the instances and variants of each function, under the shortest of their names. Other
 * functions that start on the same line stay apart. */
void functions_unite_instances(struct source_group *group, problem_list *problems);

#endif
