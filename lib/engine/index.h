/* The index of the finished sources: the path of each, its totals, and a note that the engine does
 * not look into.
 *
 * It is never in memory whole. Each slice of a partition leaves a segment in its spool, sorted by
 * path, and a walk merges the segments. */
#ifndef COVFOLD_ENGINE_INDEX_H
#define COVFOLD_ENGINE_INDEX_H

#include "engine/pool/spool.h"
#include "model/source.h"

struct index_entry {
	struct span path;     /* it ends in NUL */
	struct totals totals; /* all 0 if the source has no records, and only the note is left */
	struct span note;
};

void index_encode(const struct index_entry *entry, struct buffer *segment);

/* Failure is sticky: the walk just ends, and index_close() says so. */
struct index_walk {
	const struct spools *spools;
	VECTOR(struct segment) heap; /* the one with the first path is on top */
	size_t step;                 /* how much of a segment is read at a time */
	int (*compare)(const void *left, const void *right); /* of segments */
	bool started;
	bool ok;
	struct error *error;
};

/* No segment may be empty. */
struct index_walk index_open(const struct spools *spools, const extent_list *segments,
			     bool ignore_case, struct error *error);

/* Returns the entries in the order of their paths, then NULL. Each lasts until the next call. */
const struct index_entry *index_next(struct index_walk *walk);

/* Returns false, with the error set, if the index could not be read. */
bool index_close(struct index_walk *walk);

#endif
