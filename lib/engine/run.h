/* Runs: a fold table written to a spool, cut into shards by a hash of the path.
 *
 * A run has a segment for each shard that it has data for: the pieces of that shard's sources,
 * then a directory of them. Reducing a shard reads the directories of all its segments, and then
 * the pieces of one source at a time. */
#ifndef COVFOLD_ENGINE_RUN_H
#define COVFOLD_ENGINE_RUN_H

#include "engine/spool.h"
#include "model/fold.h"
#include "model/group.h"

struct segment {
	struct extent directory;
	uint64_t shard;
	uint64_t size; /* with its pieces */
};

typedef VECTOR(struct segment) segment_list;

/* Appends the run to `spool`, and its segments to `segments`. */
bool run_write(const struct fold *fold, uint32_t shard_count, struct spool *spool,
	       segment_list *segments, struct error *error);

/* Zero it to begin; it keeps its memory from one shard to the next. */
struct shard_reader {
	struct buffer directories;
	VECTOR(struct listed_piece) pieces; /* by key */
	size_t next;
	struct buffer bytes;
};

/* `directories` holds the extents of the shard's directories, end to end. */
bool shard_open(struct shard_reader *reader, const struct spools *spools, struct span directories,
		struct error *error);

static inline bool shard_has_more(const struct shard_reader *reader)
{
	return reader->next < reader->pieces.count;
}

/* Folds all the pieces of the next path, in `arena`. */
bool shard_next(struct shard_reader *reader, const struct spools *spools, struct arena *arena,
		struct source_group *group, struct error *error);

void shard_reader_free(struct shard_reader *reader);

#endif
