/* Reads one partition back from all the spills, a path at a time, in the order of the paths.
 *
 * That takes the partition's directories in memory. If they are too large for that, the partition
 * is read in slices, each with a share of the paths. */
#ifndef COVFOLD_ENGINE_PARTITION_H
#define COVFOLD_ENGINE_PARTITION_H

#include "engine/spill.h"
#include "model/group.h"

struct partition_slice {
	uint32_t partition;
	uint32_t index; /* from 0 */
	uint32_t count;
};

/* How many slices directories of this size call for, with the memory that is left. */
uint32_t partition_slices(uint64_t directory_bytes);

/* Zero it to begin; it keeps its memory from one slice to the next. */
struct partition_reader {
	struct buffer directories;
	VECTOR(struct listed_source) sources; /* by key */
	size_t next;
	size_t unseen;  /* the first source whose path has not been prefetched */
	uint32_t ahead; /* the paths from `next` up to that */
	struct buffer bytes;
};

/* `spills` holds the extents of their tables of contents, end to end. */
bool partition_open(struct partition_reader *reader, const struct spools *spools,
		    struct span spills, struct partition_slice slice, struct error *error);

static inline bool partition_has_more(const struct partition_reader *reader)
{
	return reader->next < reader->sources.count;
}

/* The next path, and an estimate of the memory that it takes to fold and format it. */
struct span partition_peek(const struct partition_reader *reader, uint64_t *need);

/* Gives each path once, as long as it is among the next `depth`. */
bool partition_prefetch(struct partition_reader *reader, uint32_t depth, struct span *path);

/* Folds all the sources of the next path, in `arena`. */
bool partition_next(struct partition_reader *reader, const struct spools *spools,
		    struct arena *arena, struct source_group *group, struct error *error);

/* Frees its memory. The reader can still be used. */
void partition_reader_free(struct partition_reader *reader);

#endif
