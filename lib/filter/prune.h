/* Removing records by their line, which is all that most filters do. */
#ifndef COVFOLD_FILTER_PRUNE_H
#define COVFOLD_FILTER_PRUNE_H

#include "model/group.h"
#include "model/line_set.h"

enum record_bit {
	RECORD_LINES = 1,
	RECORD_FUNCTIONS = 2, /* by the line that they start on */
	RECORD_BRANCHES = 4,
	RECORD_CONDITIONS = 8,
	RECORD_CHOICES = RECORD_BRANCHES | RECORD_CONDITIONS,
	RECORD_ALL = RECORD_LINES | RECORD_FUNCTIONS | RECORD_CHOICES,

	RECORD_UNLESS_HIT = 16, /* with the others: spare whatever has a count */
};

typedef bool line_test(const void *context, uint32_t line);

/* Removes the `records` on the lines that pass the test, from each source of the group. */
void prune(struct source_group *group, uint32_t records, line_test *test, const void *context);

#endif
