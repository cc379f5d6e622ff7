/* The trace: a recording of where time goes, as nested spans on one lane per process.
 *
 * A process records only on the lane that it has entered. Without one, each call here costs a
 * single test. A lane lies in shared memory and overflows into a temporary file, so its size is
 * fixed and a killed worker's spans are not lost. Times are nanoseconds since trace_open(). */
#ifndef COVFOLD_PROFILE_TRACE_H
#define COVFOLD_PROFILE_TRACE_H

#include <stdint.h>

#include "base/span.h"

enum step {
	STEP_PHASE,  /* the coordinator, while workers run a pass */
	STEP_SERIAL, /* the coordinator, between passes */
	STEP_SAMPLE, /* not a span: the figures at one moment */
	STEP_DEATH,  /* not a span: a worker crashed or was killed, and the name says how */
	STEP_SCAN,
	STEP_SURVEY,
	STEP_UNIT,
	STEP_READ,
	STEP_PARSE,
	STEP_LOCATE,
	STEP_SOLVE,
	STEP_FOLD,
	STEP_SPILL,
	STEP_FORCED_SPILL, /* because memory is low */
	STEP_STEAL,
	STEP_WAIT, /* for memory */
	STEP_REDUCE,
	STEP_FILTER,
	STEP_COMPRESS,
	STEP_WRITE,
	STEPS
};

enum figure {
	FIGURE_BYTES, /* read */
	FIGURE_FUNCTIONS,
	FIGURE_LINES,
	FIGURE_MEMORY,
	FIGURE_COMPILER, /* the major version of GCC, or COMPILER_CLANG */
	FIGURE_UNITS_LEFT,
	FIGURES
};

enum { COMPILER_CLANG = 1, WRITE_SIZES = 32 };

struct duration {
	uint64_t wall;
	uint64_t cpu;
};

struct event {
	struct duration start;
	struct duration length;
	uint64_t figures[FIGURES];
	float steps[STEPS]; /* the wall time of each step within it, its own included */
	uint16_t step;
	uint16_t lane; /* 0 for the coordinator */
	uint16_t name_size;
	uint8_t depth;
	bool unfinished; /* its process died, or the run ended */
	bool discarded;  /* its worker exited before committing it, so it was run again */
};

/* The totals of one lane. A step's time excludes the steps nested in it. */
struct lane_totals {
	struct duration steps[STEPS];
	uint64_t counts[STEPS];
	uint64_t writes[WRITE_SIZES]; /* [n] counts those of more than 2^(n-1) bytes, up to 2^n */
	uint64_t lost_events;
};

/* Call this in the coordinator before it forks. It enters lane 0. If no temporary file can be made,
 * events that overflow a lane are counted as lost. */
void trace_open(uint32_t lanes, const char *temporary_directory);
void trace_close(void);

/* These do nothing unless a trace is open. */
void trace_enter(uint32_t lane);
void trace_abandon(uint32_t lane); /* ends the spans of a process that has gone */
uint64_t trace_file_size(void);

/* A worker calls this after each commit. */
void trace_note_commit(void);

/* In the coordinator, once the worker of `lane` has gone. The second marks the spans that the
 * worker began after its last commit as discarded. */
void trace_note_death(uint32_t lane, const char *cause);
void trace_discard_uncommitted(uint32_t lane);

extern struct lane *trace_lane; /* NULL while nothing is recorded */

void trace_push(enum step step, struct span name);
void trace_pop(bool keep);
void trace_note(enum figure figure, uint64_t amount);
void trace_note_write(uint64_t size);

static inline void trace_begin_named(enum step step, struct span name)
{
	if (trace_lane)
		trace_push(step, name);
}

static inline void trace_begin(enum step step)
{
	trace_begin_named(step, SPAN(""));
}

/* Ends the innermost span. After its first few thousand nested spans, a lane stores short ones only
 * in its totals. */
static inline void trace_end(void)
{
	if (trace_lane)
		trace_pop(true);
}

static inline void trace_next(enum step step)
{
	trace_end();
	trace_begin(step);
}

static inline void trace_cancel(void)
{
	if (trace_lane)
		trace_pop(false);
}

/* Adds to a figure of the outermost span. */
static inline void trace_add(enum figure figure, uint64_t amount)
{
	if (trace_lane)
		trace_note(figure, amount);
}

void trace_sample(uint64_t memory, uint64_t units_left);

/* Ends every span and stops recording. Call it after all workers have gone. Returns the time. */
uint64_t trace_stop(void);

/* These three are for a stopped trace. Events are replayed in no particular order. */
uint32_t trace_lanes(void);
const struct lane_totals *trace_totals(uint32_t lane);
void trace_replay(void (*visit)(void *visitor, const struct event *event, struct span name),
		  void *visitor);

#endif
