/* The passes over notes files that come before the fold. They need only the names of the sources,
 * and take those from the index where it has them. */
#ifndef COVFOLD_RUN_NOTES_PASSES_H
#define COVFOLD_RUN_NOTES_PASSES_H

#include "gcov/name_index.h"
#include "gcov/pairing.h"
#include "run/inputs.h"

typedef VECTOR(const struct file_entry *) notes_list;

/* As `survey` in struct input_format. */
bool notes_survey(const notes_list *notes, const struct name_index *index,
		  const struct source_survey *survey, struct pool *pool, struct error *error);

/* Sets is_idle[i] if the index shows that the locator drops every source of unit i. The locator's
 * problems are those that reading the unit would give. */
bool notes_sift(const unit_list *units, const struct name_index *index, struct locator *locator,
		bool *is_idle, struct pool *pool, struct error *error);

/* A unit_locator, given a locator. */
void locate_unit_sources(void *locator, const struct unit_sources *sources, struct span *paths,
			 problem_list *problems);

#endif
