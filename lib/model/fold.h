/* The fold table: everything that one worker has added up since it last spilled.
 * A zeroed table is empty. It must not be moved once it is in use. */
#ifndef COVFOLD_MODEL_FOLD_H
#define COVFOLD_MODEL_FOLD_H

#include "model/coverage.h"

struct fold {
	struct arena arena;
	struct table sources; /* struct coverage */

	/* Paths are then filed in lower case, each with its spelling as its last fingerprint. */
	bool ignore_case;

	bool (*pause)(void *owner); /* may be NULL */
	void *owner;
};

/* A reader of a long unit calls this whenever it holds no coverage, so that the table's owner can
 * spill it. False means that the run is ending, and the reader may as well return. */
static inline bool fold_pause(struct fold *fold)
{
	return !fold->pause || fold->pause(fold->owner);
}

/* The coverage under `key`, made if need be. It lives until fold_clear() or fold_pause(). */
struct coverage *fold_enter(struct fold *fold, const struct source_key *key);

static inline size_t fold_memory(const struct fold *fold)
{
	return arena_used(&fold->arena);
}

/* Both empty the table. The first keeps its memory, if that can be spared. */
void fold_reset(struct fold *fold);
void fold_clear(struct fold *fold);

#endif
