/* From the source names in coverage data to the paths in the result.
 *
 * A name is made absolute, substituted, looked for if it is missing, kept or dropped, and made
 * relative to the root; "SOURCE PATHS" in the manual page has the rules. All of that happens once
 * for each spelling in each compile directory, and is remembered while memory allows. */
#ifndef COVFOLD_PATH_LOCATOR_H
#define COVFOLD_PATH_LOCATOR_H

#include "path/path_rules.h"
#include "path/selection.h"

/* Directories are as the user gave them. */
struct locator_options {
	const char *base_directory; /* may be NULL */
	string_list build_directories;
	string_list source_directories;
	bool no_external;
	bool resolve_links;
	bool substitutes_only_builds; /* the names in tracefiles have been through that already */

	bool relocates;     /* it looks for sources that are not where they were: relocate.h */
	const char *anchor; /* one more directory to look in; may be NULL */

	/* For --project */
	bool follows_copies; /* it does so also if the old place still exists, outside the roots */
	bool unites_links;   /* a source has its real path, if that is below a root */
	bool checks_times;   /* it holds each source against its object, and drops leftovers */
	bool only_project;   /* it keeps what is below a root, and in no separate build directory */
};

/* `options` and `rules` must outlive the locator. */
struct locator *locator_new(const struct locator_options *options, const struct path_rules *rules,
			    struct span working_directory);
void locator_free(struct locator *locator);

/* Frees all that it has remembered. */
void locator_forget(struct locator *locator);

/* Makes the sources below `directory` count as internal, as those below the directories in the
 * options do. Call it before the first locator_find(). */
void locator_add_internal(struct locator *locator, const char *directory);

/* Makes it drop the sources that the selection does not hold. Call it before the first
 * locator_find(). */
void locator_narrow(struct locator *locator, const struct selection *selection);

/* Whether a selection holds the source that has this path in the result. */
bool locator_selects(struct locator *locator, const struct selection *selection, struct span path);

/* The source files that one object names. */
struct object_sources {
	const char *object;           /* the file that names them */
	struct span directory;        /* where the compiler ran; may be empty */
	const struct span *names;     /* normalized */
	const struct span *spellings; /* the same before that; may be NULL */
	size_t count;
	bool never_ran;
	uint64_t made;    /* when the object was, in nanoseconds */
	uint8_t *origins; /* may be NULL; under --project, each name gets its enum origin here */
};

/* Sets paths[i] for each name. A path is empty if its source is dropped; otherwise it ends in NUL
 * and lives until the next call. An object whose main source has been deleted is dropped whole, if
 * it never ran or the times are checked. */
void locator_find(struct locator *locator, const struct object_sources *sources, struct span *paths,
		  problem_list *problems);

/* Whether any process has found a wanted source to be newer than its object, or missing. */
bool locator_saw_outdated(const struct locator *locator);
bool locator_saw_missing(const struct locator *locator);

/* As locator_find(), for a name in a tracefile, which is never made absolute. */
struct span locator_rename(struct locator *locator, struct span name, problem_list *problems);

/* Where the file at `path` really is. The result lives until the next call. */
struct span locator_real_path(struct locator *locator, const char *path);

#endif
