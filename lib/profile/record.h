/* From the open trace to a profile, which is written as it is made and is a Chrome trace too. */
#ifndef COVFOLD_PROFILE_RECORD_H
#define COVFOLD_PROFILE_RECORD_H

#include "base/output.h"
#include "model/source.h"
#include "profile/overview.h"

/* Set `output`, which is NULL if only the run's figures are wanted, and zero the rest. */
struct recorder {
	struct output *output;
	struct overview overview;
	struct buffer text;
	uint64_t sources;
	bool failed;
	struct error error;
};

void record_source(struct recorder *recorder, struct span path, const struct totals *totals);

/* Stops the trace, writes its events, and completes the run's figures from it. */
bool record_stop(struct recorder *recorder, struct error *error);

/* After that: the caller has set the command, the host, the outcome, and the facts that a trace
 * does not hold. The output is not committed. */
bool record_finish(struct recorder *recorder, struct error *error);

void record_free(struct recorder *recorder);

#endif
