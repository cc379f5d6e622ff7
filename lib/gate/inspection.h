/* The steps that turn one path of the reduce into its struct source_changes:
 *
 *     inspection_begin(&inspection, group);
 *     finish_group(...);
 *     inspection_end(&inspection, ...);
 *     ...use inspection.result and inspection.baseline...
 *     inspection_free(&inspection);
 */
#ifndef COVFOLD_GATE_INSPECTION_H
#define COVFOLD_GATE_INSPECTION_H

#include "diff/changes.h"
#include "filter/finish.h"
#include "gate/source_changes.h"

/* Set the first three, and zero the rest. */
struct inspection {
	const struct changes *changes;
	const struct finisher *finisher;
	struct exclusions *exclusions; /* its file is the source */

	struct source_changes result;
	const struct source *baseline; /* the filtered sum; NULL if the baseline lacks the path */
	bool needs_data;               /* as changes_account() returns it */

	bool has_data; /* it is a changed file, and not only in the baseline */
	struct source_group before;
	struct source_group aliases;
	struct source unfiltered; /* only the numbers of its lines */
	struct totals unfiltered_totals;
};

/* Leaves only the current data in the group. */
void inspection_begin(struct inspection *inspection, struct source_group *group);

/* `sum` is that of the filtered group. */
bool inspection_end(struct inspection *inspection, const struct source *sum, problem_list *problems,
		    struct error *error);

/* In place of both steps, for a changed file that has no current data. */
bool inspection_of_file(struct inspection *inspection, const struct changed_file *changed,
			struct error *error);

void inspection_free(struct inspection *inspection);

#endif
