/* The few sources that a run is about: those that the user names, or those that a diff may change.
 * The locator drops all others. Make it before the workers that use it are forked. */
#ifndef COVFOLD_PATH_SELECTION_H
#define COVFOLD_PATH_SELECTION_H

#include "path/disk.h"
#include "path/names.h"
#include "path/uses.h"

/* Zeroed, it may be freed. */
struct selection {
	const struct places *places;
	bool follows_links;
	struct table operands; /* by each of their paths */
	struct table names;    /* the last components of changed files, in lower case */
	struct table inodes;   /* of those files */
	struct uses used;      /* the operands that have matched; and whether any source was seen */
	struct uses local;     /* only whether any lay in the checkout */
	struct arena arena;
};

/* `operands` are files and directories, and may be empty. Both must outlive the selection.
 * With `follows_links`, they also hold the sources that are links to them. */
void selection_open(struct selection *selection, const struct places *places,
		    const string_list *operands, bool follows_links);

/* Adds all that diff/matcher.h could take for this file of the repository, and perhaps more. */
void selection_add_changed(struct selection *selection, struct span name);

/* `location` is where the source with this `path` is sought: absolute, and normalized. */
bool selection_holds(const struct selection *selection, struct span path, struct span location,
		     struct disk_cache *disk, struct arena *scratch);

/* Of all the sources that it was asked about, in any process. */
bool selection_saw_any(const struct selection *selection);
bool selection_saw_local(const struct selection *selection);

void selection_report_unused(const struct selection *selection, problem_list *problems);

void selection_free(struct selection *selection);

#endif
