/* The LCOV_EXCL_* markers in source text.
 *
 * A marker is a whole word anywhere on a line, in a comment or not. A region includes the line
 * of its START and not the line of its STOP; one that is never stopped runs to the end.
 *
 *   LCOV_EXCL_               removes lines, branches, conditions, and functions that start there
 *   LCOV_EXCL_BR_            removes branches and conditions
 *   LCOV_EXCL_EXCEPTION_BR_  excludes each exception branch, and the fall-through before it
 */
#ifndef COVFOLD_FILTER_MARKERS_H
#define COVFOLD_FILTER_MARKERS_H

#include "base/problem.h"
#include "model/source.h"

/* Whether a file of this name is searched for markers. The extensions are lcov's. */
bool markers_apply_to(struct span path);

/* Markers that do not pair up are reported against `file`. */
void markers_apply(struct source *source, struct span text, const char *file,
		   problem_list *problems);

#endif
