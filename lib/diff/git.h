/* All that covfold asks git, which must be of version 2.15 or later. `top` is the top of the
 * checkout, and ends in NUL. A failure gives git's own reason. */
#ifndef COVFOLD_DIFF_GIT_H
#define COVFOLD_DIFF_GIT_H

#include "diff/diff.h"
#include "model/problem.h"
#include "path/language.h"

/* The merge base of `revision` and HEAD. */
bool git_merge_base(struct span top, const char *revision, struct span *commit, struct arena *arena,
		    struct error *error);

/* Reads the diff from a commit to the working tree, with that of every submodule whose old commit
 * is at hand. The others remain gaps. On failure, either the error is set or a problem is added. */
bool git_read_diff(struct span top, const char *commit, struct diff *diff, problem_list *problems,
		   struct error *error);

/* Appends the paths, from the top, of the C and C++ files that git neither tracks nor ignores. They
 * live in `arena`. */
bool git_list_untracked(struct span top, const struct languages *languages, string_list *paths,
			struct arena *arena, struct error *error);

/* The id of a commit that has the working tree's tracked files. If those differ from HEAD, git
 * makes one that is on no branch. It is empty if git cannot tell. */
struct span git_snapshot(struct span directory, struct arena *arena);

/* A line "TIME ID" for the commit and its ancestors, the nearest first. */
struct span git_list_ancestors(struct span top, const char *commit, uint32_t most,
			       struct arena *arena);

/* The tracked files that differ from HEAD, each with a NUL. */
struct span git_list_modified(struct span top, struct arena *arena);

/* These two take any directory, and give nothing if git cannot tell. The first gives the id of a
 * revision's commit. The second gives the tracked files below the directory, each with a NUL. */
struct span git_find_commit(struct span directory, const char *revision, struct arena *arena);
struct span git_list_tracked(struct span directory, struct arena *arena);

#endif
