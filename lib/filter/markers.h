/* The LCOV_EXCL_* and LCOV_UNREACHABLE_* markers in source text, and gcovr's spellings of them.
 *
 * A marker is a whole word anywhere on a line, in a comment or not. A region includes the line
 * of its START and not the line of its STOP; one that is never stopped excludes nothing. */
#ifndef COVFOLD_FILTER_MARKERS_H
#define COVFOLD_FILTER_MARKERS_H

#include "base/regex.h"
#include "cxx/text.h"
#include "filter/prune.h"
#include "model/problem.h"

enum marker_family {
	MARKER_EXCLUDED,
	MARKER_UNREACHABLE,
	MARKER_BRANCHES,
	MARKER_EXCEPTIONS,
	MARKER_FAMILIES
};

enum marker_verb { MARKER_LINE, MARKER_START, MARKER_STOP, MARKER_VERBS };

struct marker {
	const char *text;   /* its usual word, or the user's pattern */
	struct regex regex; /* zero unless it is the user's */
};

/* A zeroed one may be freed. */
struct marker_set {
	struct marker markers[MARKER_FAMILIES][MARKER_VERBS];
	bool customized;
	bool heeds_gcovr; /* GCOVR_EXCL_* and GCOV_EXCL_* */
};

/* Each of `changes` is the usual word of a marker, in either case, `=` and the regular expression
 * that takes its place. Fails with ERROR_USAGE. */
bool markers_open(struct marker_set *set, const string_list *changes, bool heeds_gcovr,
		  struct error *error);

/* Fills in the lines that each family marks, for those whose set is not NULL. Markers that do not
 * pair up are reported against `file`. */
void markers_find(const struct marker_set *set, struct source_text *text,
		  line_set *const marked[MARKER_FAMILIES], const char *file,
		  problem_list *problems);

void markers_free(struct marker_set *set);

#endif
