/* Spools: one temporary file for each process, which that process appends to and all can read.
 *
 * Spills, finished text and messages all travel through them. The coordinator opens them before it
 * forks, so they outlive a worker. They have no names, so they vanish with the run. */
#ifndef COVFOLD_ENGINE_POOL_SPOOL_H
#define COVFOLD_ENGINE_POOL_SPOOL_H

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"

/* A range of bytes in a spool. It has no padding, because it is itself written to spools. */
struct extent {
	uint64_t spool;
	uint64_t offset;
	uint64_t size;
};

typedef VECTOR(struct extent) extent_list;

struct spools {
	const char *directory;
	VECTOR(int) files;
	uint64_t limit;          /* on their total size; UINT64_MAX unless they are on a tmpfs */
	_Atomic uint64_t *sizes; /* of each file, in shared memory */
	uint32_t count;
};

/* Call spools_close() even if this fails. */
bool spools_open(struct spools *spools, const char *directory, uint32_t count, uint64_t limit,
		 struct error *error);

/* Some file systems report a failed write only now. It may be called twice. */
bool spools_close(struct spools *spools, struct error *error);

/* Cuts off what a dead worker wrote after its last commit, which frees that part of the limit. */
void spools_truncate(const struct spools *spools, uint32_t id, uint64_t size);

/* Appends the bytes of `extent` to `to`. */
bool spools_read(const struct spools *spools, struct extent extent, struct buffer *to,
		 struct error *error);

/* Sets the error for spool contents that cannot be decoded, and returns false. */
bool spools_fail_damaged(const struct spools *spools, struct error *error);

/* The writing end of a spool. Append to `pending`, and call spool_drain() now and then. */
struct spool {
	const struct spools *spools;
	uint32_t id;
	uint64_t written;
	struct buffer pending;
};

static inline uint64_t spool_position(const struct spool *spool)
{
	return spool->written + spool->pending.size;
}

/* What was appended since the position `start`. */
static inline struct extent spool_since(const struct spool *spool, uint64_t start)
{
	return (struct extent){ spool->id, start, spool_position(spool) - start };
}

static inline struct extent spool_add(struct spool *spool, struct span bytes)
{
	const uint64_t start = spool_position(spool);

	buffer_add(&spool->pending, bytes);
	return spool_since(spool, start);
}

/* Both write the pending bytes. spool_drain() does so only if there are enough for a large
 * write. */
bool spool_flush(struct spool *spool, struct error *error);
bool spool_drain(struct spool *spool, struct error *error);

#endif
