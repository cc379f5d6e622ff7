/* Runs: a fold table written to a spool, cut into shards by a hash of the path.
 *
 * For each shard, a run has the pieces of that shard's sources and then a directory of them. It
 * ends in a table of contents, with the extent of each directory. So a run is known by one extent,
 * however many shards and sources it has. */
#ifndef COVFOLD_ENGINE_RUN_H
#define COVFOLD_ENGINE_RUN_H

#include "engine/spool.h"
#include "model/fold.h"

/* In a directory, this follows each key. */
struct piece_place {
	struct extent extent;
	uint64_t need; /* as piece_encode() gives it */
};

/* What a run has for one shard, in bytes. */
struct shard_load {
	uint64_t pieces;
	uint64_t directories;
};

/* Appends the run to `spool` and gives its table of contents. `loads` is by shard, and added to. */
bool run_write(const struct fold *fold, uint32_t shard_count, struct spool *spool,
	       struct extent *contents, struct shard_load *loads, struct error *error);

/* Appends the run's directory for `shard` to `to`. */
bool run_read_directory(const struct spools *spools, struct extent contents, uint32_t shard,
			struct buffer *to, struct error *error);

#endif
