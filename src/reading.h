/* The pipeline as the commands that read tracefiles run it, as far as the reduce. */
#ifndef COVFOLD_SRC_READING_H
#define COVFOLD_SRC_READING_H

#include "filter/finish.h"
#include "operands.h"
#include "tracefile/reader.h"

struct reading {
	struct runner runner;
	struct tracefile_inputs inputs;

	/* Each worker gets its own copy of these when the pool starts. */
	struct locator *locator;
	struct tracefile_reader reader;
	struct finisher finisher;

	/* The results */
	struct totals totals;
	struct summary_rows rows;
	struct buffer comments; /* what a fragment must begin with; empty if the result is whole */
};

/* Gives true if there is a result. With `writes`, runner_write() can then follow.
 * Call reading_close() in any case. */
bool reading_run(struct reading *reading, const struct settings *settings, bool writes);

void reading_close(struct reading *reading);

#endif
