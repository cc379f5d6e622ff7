/* The user's rules for source paths: --substitute, --include, --exclude and --root.
 *
 * Make the rules before the pool starts. Which of them have applied is then shared by all
 * processes, so the coordinator can tell which never did. */
#ifndef COVFOLD_PATH_PATH_RULES_H
#define COVFOLD_PATH_PATH_RULES_H

#include "base/arena.h"
#include "model/problem.h"
#include "path/directories.h"

enum rule_type { RULE_SUBSTITUTE, RULE_INCLUDE, RULE_EXCLUDE, RULE_TYPES };

struct path_options {
	string_list substitutions;
	string_list includes;
	string_list excludes;
	string_list roots;
	string_list shown;            /* patterns; see analysis_may_be_shown() */
	bool may_be_idle[RULE_TYPES]; /* such rules need not match anything */
	bool ignore_case;
	bool matches_whole_paths; /* as in lcov 1.x */
	bool matches_only_names;  /* patterns do not also see a relative name below the roots */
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

/* Whether an exclude pattern matches. */
bool path_rules_exclude(const struct path_rules *rules, struct span path);

/* Absolute. The main one is the last that exists on this machine; it is empty if there are none. */
const directory_set *path_rules_roots(const struct path_rules *rules);
struct span path_rules_main_root(const struct path_rules *rules);

/* `path` relative to the deepest root that it lies below, or else unchanged. */
struct span path_rules_shorten(const struct path_rules *rules, struct span path,
			       struct arena *scratch);

/* Where the source with this name in the tracefile is to be read. */
const char *path_rules_file_of(const struct path_rules *rules, struct span path,
			       struct arena *arena);

bool path_rules_ignore_case(const struct path_rules *rules);

/* Whether path_rules_keep() has ever said no. */
bool path_rules_dropped_any(const struct path_rules *rules);

void path_rules_report_unused(const struct path_rules *rules, problem_list *problems);

#endif
