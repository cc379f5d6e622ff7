/* Reads one partition back from all the spills, one path at a time, in path order.
 *
 * The partition's directories (see spill.h) must fit in memory. If they do not, the partition is
 * read in slices, each with a subset of the paths. */
#ifndef COVFOLD_ENGINE_PARTITION_H
#define COVFOLD_ENGINE_PARTITION_H

#include "engine/spill.h"
#include "model/group.h"

struct partition_slice {
	uint32_t partition;
	uint32_t index; /* from 0 */
	uint32_t count;
};

/* Returns how many slices are needed for directories of this size to fit in the memory that is
 * left. */
uint32_t partition_slices(uint64_t directory_bytes);

/* Set the first two, and zero the rest. It keeps its memory from one slice to the next. */
struct partition_reader {
	/* Makes the source of a coverage that has references. */
	struct source (*complete)(void *context, struct coverage *coverage);
	void *context;

	struct buffer directories;
	VECTOR(struct listed_source) sources; /* by key */
	size_t next;
	size_t prefetch_next;    /* the first source whose path has not been prefetched */
	uint32_t ahead;          /* the number of paths between `next` and `prefetch_next` */
	struct arena test_arena; /* for one test of a source that has many */
	struct buffer bytes;
};

/* `spills` is an array of extents: each spill's table of contents. */
bool partition_open(struct partition_reader *reader, const struct spools *spools,
		    struct span spills, struct partition_slice slice, struct error *error);

static inline bool partition_has_more(const struct partition_reader *reader)
{
	return reader->next < reader->sources.count;
}

/* Returns the next path, and sets *need to an estimate of the memory needed to fold and format
 * it. */
struct span partition_peek(const struct partition_reader *reader, uint64_t *need);

/* Sets *path to the next path that has not been prefetched. Returns false if there is none among
 * the next `depth` paths. */
bool partition_prefetch(struct partition_reader *reader, uint32_t depth, struct span *path);

/* Steps over the next path, and returns it. *sides gets the bit 1 << side for each of its sides. */
struct span partition_skip(struct partition_reader *reader, uint32_t *sides);

/* Folds all the sources of the next path, in `arena`. */
bool partition_next(struct partition_reader *reader, const struct spools *spools,
		    struct arena *arena, struct source_group *group, struct error *error);

/* Frees its memory. The reader can still be used. */
void partition_reader_free(struct partition_reader *reader);

#endif
