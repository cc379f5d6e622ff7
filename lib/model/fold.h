/* The fold table: everything that one worker has added up since it last spilled.
 * A zeroed table is empty. It must not be moved once it is in use. */
#ifndef COVFOLD_MODEL_FOLD_H
#define COVFOLD_MODEL_FOLD_H

#include "model/coverage.h"

struct fold {
	struct arena arena;
	struct table sources; /* struct coverage */
};

/* The coverage under `key`, made if need be. It lives until fold_clear(). */
struct coverage *fold_enter(struct fold *fold, const struct source_key *key);

static inline size_t fold_memory(const struct fold *fold)
{
	return fold->arena.mapped;
}

/* Empties the table and gives its memory back to the system. */
void fold_clear(struct fold *fold);

#endif
