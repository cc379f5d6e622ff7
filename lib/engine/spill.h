/* Runs: a fold table written to a spool, cut into partitions by a hash of the path.
 *
 * For each partition, a run has the sources of that partition's sources and then a directory of
 * them. It ends in a table of contents, with the extent of each directory. So a run is known by one
 * extent, however many partitions and sources it has. */
#ifndef COVFOLD_ENGINE_SPILL_H
#define COVFOLD_ENGINE_SPILL_H

#include "engine/pool/spool.h"
#include "model/fold.h"

/* In a directory, this follows each key. */
struct encoded_place {
	struct extent extent;
	uint64_t need; /* as encoding_write() gives it */
};

/* What a run has for one partition, in bytes. */
struct partition_load {
	uint64_t sources;
	uint64_t directories;
};

/* Appends the run to `spool` and gives its table of contents. `loads` is by partition, and added
 * to. */
bool spill_write(const struct fold *fold, uint32_t partition_count, struct spool *spool,
		 struct extent *contents, struct partition_load *loads, struct error *error);

/* Appends the run's directory for `partition` to `to`. */
bool spill_read_directory(const struct spools *spools, struct extent contents, uint32_t partition,
			  struct buffer *to, struct error *error);

#endif
