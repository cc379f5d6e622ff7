/* How far a pass has come, and the rates that follow from that. */
#ifndef COVFOLD_ENGINE_POOL_PROGRESS_H
#define COVFOLD_ENGINE_POOL_PROGRESS_H

#include "engine/pool/task_table.h"

struct progress_sample {
	const char *activity;
	const char *noun;
	double start; /* of the pass; both are from clock_seconds() */
	double time;
	uint64_t done; /* tasks */
	uint64_t total;
	uint64_t done_weight;
	uint64_t total_weight;
	uint64_t memory; /* resident bytes, all processes together */
};

/* Fills in the counts and weights. */
void progress_count(struct progress_sample *sample, const struct task_table *table);

struct progress_rates {
	double overall; /* tasks per second, since the pass began */
	double latest;  /* since the earlier sample */
	double left;    /* seconds; negative if there is no estimate yet */
};

/* An `earlier` sample from another pass, or a zeroed one, is ignored. */
struct progress_rates progress_rates(const struct progress_sample *sample,
				     const struct progress_sample *earlier);

#endif
