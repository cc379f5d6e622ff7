/* The index of the finished sources: the path of each, its totals, and where its text lies.
 *
 * It is never in memory whole. Each slice of a partition leaves a segment in its spool, sorted by
 * path, and a walk merges the segments. */
#ifndef COVFOLD_ENGINE_INDEX_H
#define COVFOLD_ENGINE_INDEX_H

#include "engine/pool/spool.h"
#include "model/source.h"

/* A source has a text for each output that shows it line by line. */
enum { TEXTS = 3 };

struct index_entry {
	struct span path;
	struct totals totals; /* all 0 if only the note is left */
	struct extent texts[TEXTS];
	struct span note; /* whatever the command wanted to keep */
};

void index_encode(const struct index_entry *entry, struct buffer *segment);

struct index_walk {
	const struct spools *spools;
	VECTOR(struct segment) heap; /* the one with the first path is on top */
	size_t step;                 /* how much of a segment is read at a time */
	int (*compare)(const void *left, const void *right); /* of segments */
	bool started;
};

/* No segment may be empty. Call index_close() even if this fails. */
bool index_open(struct index_walk *walk, const struct spools *spools, const extent_list *segments,
		bool ignore_case, struct error *error);

/* Sets *entry to the next, which lasts until the call after, or to NULL at the end. */
bool index_next(struct index_walk *walk, const struct index_entry **entry, struct error *error);

void index_close(struct index_walk *walk);

#endif
