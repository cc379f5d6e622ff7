/* Replays: functions that are in the fold table already, and so need not be decoded again.
 *
 * The programs of a build mostly link the same objects. A replay says which sums in the table a
 * function adds to. It lives in the table's arena, and ends when that is spilled. */
#ifndef COVFOLD_LLVM_REPLAY_H
#define COVFOLD_LLVM_REPLAY_H

#include "model/fold.h"
#include "llvm/mapping.h"

struct addition {
	uint64_t *sum;
	uint32_t reference;
	bool saturates;
};

typedef VECTOR(struct addition) addition_list;

struct replay {
	struct mapping mapping; /* only its expressions */
	addition_list additions;
};

/* `key` stands for all that decides where the counts of a function go. Returns NULL if it has no
 * replay, and then sets *is_repeat if it has been asked for before. */
struct replay *replay_find(struct fold *fold, uint64_t key, bool *is_repeat);

void replay_keep(struct fold *fold, uint64_t key, const struct mapping *mapping,
		 const addition_list *additions);

/* Takes at least replay->mapping.counter_count counters. */
void replay_add(struct replay *replay, const uint64_t *counters);

#endif
