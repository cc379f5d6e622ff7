/* What a profile says of a run as a whole. docs/profiling.md describes each part. */
#ifndef COVFOLD_PROFILE_OVERVIEW_H
#define COVFOLD_PROFILE_OVERVIEW_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/vector.h"
#include "profile/trace.h"

#define PROFILE_FORMAT "covfold-profile"
enum { PROFILE_VERSION = 1, MOST_CAUSES = 20 };

enum fact {
	FACT_WALL,
	FACT_CPU,
	FACT_SERIAL,
	FACT_THROTTLED,
	FACT_UTILISATION,
	FACT_CORES,
	FACT_WORKERS,
	FACT_BUDGET,
	FACT_PEAK_MEMORY,
	FACT_UNITS,
	FACT_BYTES,
	FACT_SOURCES,
	FACT_FUNCTIONS,
	FACT_LINES,
	FACT_SPILLS,
	FACT_STEALS,
	FACT_MINOR_FAULTS,
	FACT_MAJOR_FAULTS,
	FACT_ERRORS,
	FACT_WARNINGS,
	FACT_LOST_EVENTS,
	FACT_DEATHS, /* this one and those below are missing from older profiles */
	FACT_REDONE,
	FACT_UNFINISHED,
	FACT_FORCED_SPILLS,
	FACTS
};

enum measure { IN_MICROSECONDS, IN_BYTES, IN_PERCENT, IN_NUMBER };

struct fact_spec {
	const char *key;
	const char *label;
	enum measure measure;
};

extern const struct fact_spec fact_specs[FACTS];

struct step_spec {
	const char *key;  /* distinct */
	const char *name; /* of its spans */
	bool is_shared;   /* it serves many units, so none is blamed for it */
	bool waits_for_files;
};

extern const struct step_spec step_specs[STEPS];

/* Whether a span is named for its file, activity or cause, and not for its step. */
static inline bool step_has_own_name(enum step step)
{
	return step == STEP_UNIT || step == STEP_PHASE || step == STEP_DEATH;
}

/* The steps that a unit's time is divided into, and then STEPS. */
extern const enum step unit_steps[];

struct named_amount {
	const char *name;
	double amount;
};

typedef VECTOR(struct named_amount) amount_list;

struct step_time {
	double wall; /* microseconds, as are all times here */
	double cpu;
};

/* Zero it to begin. */
struct overview {
	const char *command;
	const char *host;
	const char *outcome; /* "done", or why not */
	string_list causes;  /* the first errors in the input, each with its file */
	bool ran_out_of_memory;
	double facts[FACTS];
	amount_list phases;      /* wall time, in order; "serial" is the coordinator by itself */
	amount_list compilers;   /* units */
	amount_list write_sizes; /* writes of up to so many bytes */
	struct step_time steps[STEPS];
	struct arena arena;
};

/* Adds to the entry of that name, which is made if need be. */
void overview_add(struct overview *overview, amount_list *list, struct span name, double amount);

/* 0 if there is none of that name. */
double amount_of(const amount_list *list, const char *name);

/* Such as "1.25 s" or "310 MB". */
void measure_write(enum measure measure, double value, struct buffer *out);

/* The text of --stats. */
void overview_write_stats(const struct overview *overview, struct buffer *out);

void overview_free(struct overview *overview);

#endif
