/* From the source names in a notes file to the paths in the tracefile.
 *
 * A name is made absolute, substituted, looked for if it is missing, kept or dropped, and made
 * relative to the root; "SOURCE PATHS" in the manual page has the rules. All of that happens once
 * for each spelling in each compile directory, and is remembered while memory allows. */
#ifndef COVFOLD_SOURCE_LOCATOR_H
#define COVFOLD_SOURCE_LOCATOR_H

#include "source/path_rules.h"

/* Directories are as the user gave them. */
struct locator_options {
	const char *base_directory; /* may be NULL */
	string_list build_directories;
	string_list source_directories;
	bool no_external;
	bool resolve_links;
};

/* `rules` must outlive the locator. */
struct locator *locator_new(const struct locator_options *options, const struct path_rules *rules,
			    struct span working_directory);
void locator_free(struct locator *locator);

/* Gives back the memory of what it has remembered. */
void locator_forget(struct locator *locator);

/* Makes the sources below `directory` count as internal, as those below the directories in the
 * options do. Call it before the first locator_find(). */
void locator_add_internal(struct locator *locator, const char *directory);

/* Sets paths[i] for each of the `count` names in the notes file at `notes`, compiled in
 * `directory` (which may be empty). A path is empty if its source is dropped; otherwise it ends
 * in NUL and lives until the next call. */
void locator_find(struct locator *locator, const char *notes, struct span directory,
		  const struct span *names, size_t count, struct span *paths,
		  problem_list *problems);

/* The same for a name in a tracefile, which is neither made absolute nor normalized. */
struct span locator_rename(struct locator *locator, struct span name, problem_list *problems);

#endif
