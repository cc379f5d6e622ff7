/* The user's rules for source paths: --substitute, --include, --exclude and --root.
 *
 * Make the rules before the pool starts. Which of them have applied is then shared by all
 * processes, so the coordinator can tell which never did. */
#ifndef COVFOLD_SOURCE_PATH_RULES_H
#define COVFOLD_SOURCE_PATH_RULES_H

#include "base/arena.h"
#include "model/problem.h"

struct path_options {
	string_list substitutions;
	string_list includes;
	string_list excludes;
	const char *root; /* may be NULL */
	bool ignore_case;

	/* A relative name is then tried below the root too. So patterns that are given both to a
	 * capture and to the readers of its tracefile choose the same sources. */
	bool includes_see_root;
	bool excludes_see_root;
};

/* `options` must outlive the rules. NULL, with ERROR_USAGE, for a bad substitution. */
struct path_rules *path_rules_new(const struct path_options *options, struct span working_directory,
				  struct error *error);
void path_rules_free(struct path_rules *rules);

/* Runs each substitution in turn, and says whether any matched. New text is in `arena`. */
bool path_rules_substitute(const struct path_rules *rules, struct span *path, struct arena *arena,
			   problem_list *problems);

/* Whether no exclude pattern matches, and some include pattern does if there are any. */
bool path_rules_keep(const struct path_rules *rules, struct span path);

/* The first half of that. */
bool path_rules_exclude(const struct path_rules *rules, struct span path);

/* `path` relative to the root if it lies below it, or else unchanged. */
struct span path_rules_shorten(const struct path_rules *rules, struct span path,
			       struct arena *scratch);

/* Where the source with this name in the tracefile is to be read. */
const char *path_rules_file_of(const struct path_rules *rules, struct span path,
			       struct arena *arena);

bool path_rules_ignore_case(const struct path_rules *rules);

/* Whether path_rules_keep() has ever said no. */
bool path_rules_dropped_any(const struct path_rules *rules);

void path_rules_report_unused(const struct path_rules *rules, const string_list *excused,
			      problem_list *problems);

#endif
