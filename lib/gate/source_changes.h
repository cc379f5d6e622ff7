/* What the diff and the baseline show about one source, line by line. Reports see it in a worker.
 */
#ifndef COVFOLD_GATE_SOURCE_CHANGES_H
#define COVFOLD_GATE_SOURCE_CHANGES_H

#include "diff/diff.h"
#include "filter/exclusions.h"
#include "gate/delta.h"

struct accounted_lines {
	uint32_t first;
	uint32_t last;
	enum account account;
};

/* Zero it to begin. */
struct source_changes {
	const struct diff_file *file; /* NULL if the diff does not name the source */
	struct span name;             /* its path in the repository, as far as that is known */
	struct line_map edits;        /* with lines counted as the compiler does */
	VECTOR(struct accounted_lines) added; /* every added line, in order */

	/* With --baseline, an enum category for each record of the source's sum; or else NULL.
	 * Those of the branches run through all the blocks in turn. */
	const uint8_t *categories[COMPARED_KINDS];

	struct delta delta;
};

/* What the accounts of a changed file go by. */
struct account_basis {
	const struct source *sum;      /* empty if the file has no data */
	const line_set *filtered;      /* lines whose records the filters have removed */
	struct exclusions *exclusions; /* its file is the changed one */
	struct arena *arena;
};

/* Gives each added line its account. Set the file and the edits first. Returns true if the file has
 * code that any build of it would have records of, or text that cannot be read or understood. */
bool changes_account(struct source_changes *changes, const struct account_basis *basis);

/* Sorts the records of both sides into categories. Set the edits first. */
void changes_compare(struct source_changes *changes, const struct source *now,
		     const struct source *before, struct arena *arena);

void source_changes_free(struct source_changes *changes);

#endif
