/* The pipeline as the commands that read tracefiles run it, as far as the reduce. */
#ifndef COVFOLD_INPUT_TRACEFILE_READ_H
#define COVFOLD_INPUT_TRACEFILE_READ_H

#include "filter/finish.h"
#include "input/tracefile/find.h"
#include "tracefile/reader.h"

struct reading {
	struct driver driver;
	struct tracefile_inputs inputs;

	/* Each worker gets its own copy of these when the pool starts. */
	struct locator *locator;
	struct tracefile_reader reader;
	struct finisher finisher;

	/* Set by a gate: it sees each path in place of finish_group(), which it must call. */
	void (*finish)(void *context, struct finisher *finisher, struct source_group *group,
		       struct buffer *note, problem_list *problems);
	void *context;

	/* The results */
	struct totals totals;
	struct summary_rows rows;
	struct buffer comments; /* what a fragment must begin with; empty if the result is whole */
};

/* Call reading_close() even if this fails. */
bool reading_open(struct reading *reading, const struct settings *settings,
		  enum command_bit command);

/* Returns true if there is a result. driver_write() can then follow. */
bool reading_run(struct reading *reading);

void reading_close(struct reading *reading);

#endif
