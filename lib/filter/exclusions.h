/* The lines of a source that the user excludes, by markers or with --omit-lines.
 *
 * They are worked out from the text, so they are known even if the input is a tracefile that lost
 * those lines long ago. A line that still has a record counts, whatever this says of it. */
#ifndef COVFOLD_FILTER_EXCLUSIONS_H
#define COVFOLD_FILTER_EXCLUSIONS_H

#include "filter/filters.h"
#include "path/source_file.h"

enum exclusion { EXCLUDES_NOTHING, EXCLUDES_BRANCHES, EXCLUDES_LINE };

/* Set the first three, and zero the rest. It takes its memory from the file's arena. */
struct exclusions {
	const struct filters *filters;
	struct source_file *file;
	bool heeds_markers;

	uint8_t *marked; /* by line, an enum exclusion; made on first use */
};

/* Whether --erase-functions takes out a function of the outline, as far as its text shows its name.
 */
struct outline_function;
bool exclusion_erases(const struct exclusions *exclusions, const struct outline_function *function);

/* Nothing is excluded from a file that cannot be read. */
enum exclusion exclusion_of(struct exclusions *exclusions, uint32_t line);

#endif
