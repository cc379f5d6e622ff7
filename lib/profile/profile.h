/* A profile that has been read back. Times are in microseconds. */
#ifndef COVFOLD_PROFILE_PROFILE_H
#define COVFOLD_PROFILE_PROFILE_H

#include "base/error.h"
#include "model/group.h"
#include "profile/overview.h"

/* A span that lies within no other. */
struct profile_span {
	const char *name; /* a unit's or directory's path, a phase, or empty */
	enum step step;
	uint32_t lane;
	double start;
	struct step_time time;
	bool unfinished;
	bool discarded; /* its worker ended before it had handed the work in */
};

struct profile_unit {
	struct profile_span span;
	double bytes;
	double functions;
	double lines;
	double memory;
	double steps[STEPS]; /* of unit_steps */
	double shared;
};

typedef VECTOR(struct profile_unit) profile_unit_list;

struct point {
	double time;
	double value;
};

typedef VECTOR(struct point) point_list;

/* Zero it to begin. */
struct profile {
	const char *name; /* of its file */
	struct overview overview;
	uint32_t lanes;
	VECTOR(struct profile_span) spans; /* with those of the units; by start */
	profile_unit_list units;           /* by start; without those that were discarded */
	profile_unit_list files;           /* likewise, with the parts of a tracefile added up */
	point_list memory;
	source_totals_list sources;
};

typedef VECTOR(struct profile) profile_list;

/* What the unit took, without the work that it did for all. */
static inline double unit_own_time(const struct profile_unit *unit)
{
	return unit->span.time.wall > unit->shared ? unit->span.time.wall - unit->shared : 0;
}

/* Fails with ERROR_UNREADABLE or ERROR_CORRUPT, and a text that names the file; or with
 * ERROR_USAGE if the program was built without Jansson. */
bool profile_load(struct profile *profile, const char *path, struct error *error);

/* Sorts what was loaded, and makes the list of files. */
void profile_complete(struct profile *profile);

/* Appends the bytes that were read a second, over at most `count` equal stretches of the run. */
void profile_rate(const struct profile *profile, size_t count, point_list *rate);

void profile_free(struct profile *profile);

#endif
