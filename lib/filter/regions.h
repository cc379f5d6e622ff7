/* The finishing of sources that have regions (model/region.h).
 *
 * A whole run turns the regions into records before any filter sees them. A fragment has to keep
 * its regions, and its merge has neither the text nor the capture's options. So the filters of a
 * shard note which lines they would prune, and the merge prunes those. */
#ifndef COVFOLD_FILTER_REGIONS_H
#define COVFOLD_FILTER_REGIONS_H

#include "model/group.h"
#include "model/problem.h"

/* Replaces the regions of each source with the records that they make, and sets the group's
 * `from_regions`. A fragment keeps its regions. `is_sparse` is as in struct tracefile_style. */
void regions_resolve(struct source_group *group, bool is_fragment, bool is_sparse,
		     problem_list *problems);

/* Returns a copy of a fragment's source with its regions resolved, for totals and reports. */
struct source regions_preview(const struct source *source, struct arena *arena);

/* Returns a copy of `source` with every line that its regions could make, up to `last`. */
struct source regions_with_all_lines(const struct source *source, uint32_t last,
				     struct arena *arena);

#endif
