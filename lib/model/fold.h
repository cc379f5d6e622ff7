/* The fold table: everything that one worker has added up since it last spilled.
 * A zeroed table is empty. It must not be moved once it is in use. */
#ifndef COVFOLD_MODEL_FOLD_H
#define COVFOLD_MODEL_FOLD_H

#include "model/coverage.h"

struct fold {
	struct arena arena;
	struct table sources; /* struct coverage */
	struct table memo;    /* for a reader to remember what it has added since the last spill */

	/* If set, paths are stored in lower case, and each source keeps its original spelling. */
	bool ignore_case;

	bool (*pause)(void *owner); /* may be NULL */
	void *owner;
};

/* A reader of a long unit calls this whenever it holds no pointer into the table, so that the
 * table's owner can spill it. Returns false if the run is ending and the reader should stop. */
static inline bool fold_pause(struct fold *fold)
{
	return !fold->pause || fold->pause(fold->owner);
}

/* Returns the coverage for `key`, creating it if necessary. It is valid until fold_clear() or
 * fold_pause(). */
struct coverage *fold_enter(struct fold *fold, const struct source_key *key);

static inline size_t fold_memory(const struct fold *fold)
{
	return arena_used(&fold->arena);
}

/* Both empty the table. fold_reset() keeps its memory for reuse, unless memory is short. */
void fold_reset(struct fold *fold);
void fold_clear(struct fold *fold);

#endif
