/* The figures that rules are held against, added up one source at a time. */
#ifndef COVFOLD_GATE_TALLY_H
#define COVFOLD_GATE_TALLY_H

#include "gate/delta.h"
#include "gate/rules.h"
#include "model/ranking.h"

struct figures {
	struct totals now;
	struct delta_figures delta;
	uint64_t old_sources;      /* that the diff does not create */
	uint64_t compared_sources; /* that the baseline has too */
};

struct tally {
	const struct gate_rules *rules;
	struct figures all;
	struct figures *components;    /* parallel to those of the rules */
	struct ranking too_low[KINDS]; /* the sources below the limit for each file */
	uint64_t shortfalls[KINDS];    /* what they lack, together */
	struct rule_patterns component_paths;
	struct rule_patterns excused_paths;
};

struct tally tally_start(const struct gate_rules *rules);

/* `path` ends in NUL. */
void tally_add(struct tally *tally, struct span path, const struct figures *figures);

/* Whether allow-no-data covers the path. */
bool tally_allows_no_data(struct tally *tally, struct span path);

void tally_close(struct tally *tally);
void tally_free(struct tally *tally);

#endif
