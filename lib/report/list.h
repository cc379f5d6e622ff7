/* The table of `covfold list`, in the layout of lcov's --list --list-full-path. Columns grow
 * where lcov would abbreviate, so every figure is exact, unless lcov's own layouts are asked for.
 */
#ifndef COVFOLD_REPORT_LIST_H
#define COVFOLD_REPORT_LIST_H

#include "model/group.h"
#include "report/summary.h"

/* The last two go by lines, worst first. */
enum list_order { LIST_BY_PATH, LIST_BY_RATE, LIST_BY_MISSED };

struct list_options {
	struct kinds columns;
	enum list_order order;
	bool by_directory;
	uint32_t depth; /* if not 0, directories are cut this many levels below the common one */

	bool abbreviates; /* large numbers are abbreviated */
	uint32_t width;   /* if not 0, names are cut to fit, and stand under their directories */
	uint32_t long_percent; /* how many may be cut for the sake of one heading */
};

/* `sources` is sorted by path to begin with, and is used up. */
void list_write(source_totals_list *sources, const struct list_options *options,
		struct buffer *out);

#endif
