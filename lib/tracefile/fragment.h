/* Fragments: tracefiles that hold some shards of a capture. Each shard is named by a comment:
 *
 *     #covfold-fragment version=1 shard=2/8 dialect=portable functions=yes
 *
 * The last two say how the whole capture would have been written, and so do a final
 * source-level=yes and sparse=yes. A capture of LLVM's source-based coverage writes version 2,
 * which adds the records of regions.h. */
#ifndef COVFOLD_TRACEFILE_FRAGMENT_H
#define COVFOLD_TRACEFILE_FRAGMENT_H

#include "model/problem.h"
#include "tracefile/writer.h"

#define FRAGMENT_COMMENT SPAN("#covfold-fragment ")

enum { MOST_SHARDS = 1000000 };

struct shard {
	uint32_t index; /* from 1 */
	uint32_t count; /* 0 for no sharding */
};

typedef VECTOR(struct shard) shard_list;

/* Reads "K/N". */
bool shard_parse(struct span text, struct shard *shard);

/* Reads what follows FRAGMENT_COMMENT. Gives the cause of a failure, or NULL. */
const char *fragment_parse(struct span text, struct shard *shard, struct tracefile_style *style);

void fragment_write_comments(const shard_list *shards, const struct tracefile_style *style,
			     struct buffer *out);

/* Sorts the list. A set is complete when each of its shards occurs equally often; each set that
 * is not becomes a problem of this kind. Returns true if all are. */
bool shards_are_complete(shard_list *shards, enum problem_kind kind, problem_list *problems);

#endif
