/* Makes the analysis of each source, from its data in the reduce. */
#ifndef COVFOLD_ANALYSIS_ANALYSER_H
#define COVFOLD_ANALYSIS_ANALYSER_H

#include "analysis/analysis.h"
#include "diff/changes.h"
#include "filter/exclusions.h"
#include "filter/finish.h"

/* What all sources are analysed with. */
struct analyser {
	const struct finisher *finisher;
	const struct changes *changes; /* it also has the path rules and the languages */
	struct buffer *text;           /* memory that is kept from one source to the next */
	bool is_sparse;                /* as in struct tracefile_style */
};

/* Runs the filters on the group, which it edits, and holds the result against the diff and the
 * baseline. Call analysis_free() even if this fails. */
bool analyse(struct analysis *analysis, const struct analyser *analyser, struct source_group *group,
	     problem_list *problems, struct error *error);

/* The same for a changed file of which there is no data. *needs_data says whether it has code that
 * any build would have records of, or text that cannot be read or understood. */
bool analyse_without_data(struct analysis *analysis, const struct analyser *analyser,
			  const struct changed_file *changed, struct arena *arena, bool *needs_data,
			  struct error *error);

void analysis_free(struct analysis *analysis);

/* The rest is for the files of lib/analysis. */

struct workings {
	const struct analyser *analyser;
	const struct changed_file *changed; /* may be NULL */
	struct line_map map; /* of its edits, with lines counted as the compiler does */
	struct exclusions exclusions;
	struct source_changes changes;
	struct fit fit;
	bool knows_fit;
};

/* The file as it was before the diff. `text.data` is NULL if that is not known. */
struct source_file old_file_of(const struct source_file *file, struct span text);

/* Gives each added line its account. `filtered` has the lines whose records the filters removed.
 * Returns what analyse_without_data() calls *needs_data. */
bool account_for_added_lines(struct analysis *analysis, const struct source *sum,
			     const line_set *filtered);

/* Sorts the records of both sides into categories. */
void compare_with_baseline(struct analysis *analysis, const struct source *before);

#endif
