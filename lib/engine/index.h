/* The index of the finished sources: for each, its path, its totals, and a note that is opaque to
 * the engine.
 *
 * The index is never in memory as a whole. Each slice of a partition writes an index segment,
 * sorted by path, to a spool, and a walk merges the segments. */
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
	VECTOR(struct segment) heap; /* a min-heap, ordered by the path of the next entry */
	size_t step;                 /* how much of a segment is read at a time */
	int (*compare)(const void *left, const void *right); /* of segments */
	bool started;
	bool ok;
	struct error *error;
};

/* No segment may be empty. */
struct index_walk index_open(const struct spools *spools, const extent_list *segments,
			     bool ignore_case, struct error *error);

/* Returns the entries in path order, then NULL. An entry is valid until the next call. */
const struct index_entry *index_next(struct index_walk *walk);

/* Returns false, with the error set, if the index could not be read. */
bool index_close(struct index_walk *walk);

#endif
