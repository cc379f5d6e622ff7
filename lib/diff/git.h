/* Asks git what changed, for --since. git's own messages go to standard error. */
#ifndef COVFOLD_DIFF_GIT_H
#define COVFOLD_DIFF_GIT_H

#include "diff/diff.h"
#include "model/problem.h"
#include "path/language.h"

/* Reads the diff from the merge base of `revision` and HEAD to the working tree, with that of every
 * submodule whose old commit is at hand. The others remain gaps. On failure, either the error is
 * set or a problem is added. */
bool git_read_diff(const char *revision, struct diff *diff, problem_list *problems,
		   struct error *error);

/* Appends the paths, from the top of the repository, of the C and C++ files that git neither
 * tracks nor ignores. They live in `arena`. */
bool git_list_untracked(const struct languages *languages, string_list *paths, struct arena *arena,
			struct error *error);

#endif
