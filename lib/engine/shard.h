/* Reads one shard back from all the runs, a path at a time, in the order of the paths.
 *
 * That takes the shard's directories in memory. If they are too large for that, the shard is read
 * in slices, each with a share of the paths. */
#ifndef COVFOLD_ENGINE_SHARD_H
#define COVFOLD_ENGINE_SHARD_H

#include "engine/run.h"
#include "model/group.h"

struct shard_slice {
	uint32_t shard;
	uint32_t index; /* from 0 */
	uint32_t count;
};

/* How many slices directories of this size call for, with the memory that is left. */
uint32_t shard_slices(uint64_t directory_bytes);

/* Zero it to begin; it keeps its memory from one slice to the next. */
struct shard_reader {
	struct buffer directories;
	VECTOR(struct listed_piece) pieces; /* by key */
	size_t next;
	size_t unseen;  /* the first piece whose path has not been foreseen */
	uint32_t ahead; /* the paths from `next` up to that */
	struct buffer bytes;
};

/* `runs` holds the extents of their tables of contents, end to end. */
bool shard_open(struct shard_reader *reader, const struct spools *spools, struct span runs,
		struct shard_slice slice, struct error *error);

static inline bool shard_has_more(const struct shard_reader *reader)
{
	return reader->next < reader->pieces.count;
}

/* The next path, and an estimate of the memory that it takes to fold and format it. */
struct span shard_peek(const struct shard_reader *reader, uint64_t *need);

/* Gives each path once, as long as it is among the next `depth`. */
bool shard_foresee(struct shard_reader *reader, uint32_t depth, struct span *path);

/* Folds all the pieces of the next path, in `arena`. */
bool shard_next(struct shard_reader *reader, const struct spools *spools, struct arena *arena,
		struct source_group *group, struct error *error);

/* Gives the memory back. The reader can still be used. */
void shard_reader_free(struct shard_reader *reader);

#endif
