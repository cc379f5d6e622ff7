/* --profile and --stats: the recording of one run. */
#ifndef COVFOLD_UI_PROFILER_H
#define COVFOLD_UI_PROFILER_H

#include "engine/pipeline.h"
#include "profile/record.h"

/* Zeroed, it records nothing. */
struct profiler {
	bool is_on;
	struct recorder recorder;
};

/* `words` ends in NULL, and must last. */
void profiler_set_command_line(char *const *words);

/* Call this before the pool starts. `output` is NULL if only the statistics are wanted. */
void profiler_start(struct profiler *profiler, struct output *output,
		    const struct pool_options *pool);

/* After the reduce. */
bool profiler_add_sources(struct profiler *profiler, const struct pipeline *pipeline,
			  struct error *error);

/* Counts it, and keeps the text of the first errors. */
void profiler_add_problem(struct profiler *profiler, const struct problem *problem,
			  enum severity severity);

/* Writes all but the outcome, if it is on. Call it before profiler_finish(), even after a failure.
 */
static inline bool profiler_stop(struct profiler *profiler, struct error *error)
{
	return !profiler->is_on || record_stop(&profiler->recorder, error);
}

/* For a profiler that is on, after the pool has stopped and the outcome is set. Writes the profile,
 * prints the statistics and ends the recording. */
bool profiler_finish(struct profiler *profiler, bool prints_stats, struct error *error);

#endif
