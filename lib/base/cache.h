/* A cache on the disk: entries of bytes by 64-bit keys, kept from one run to the next.
 *
 * Each process that adds entries appends them to a pack of its own, and lists them in that pack's
 * index. Nothing is ever rewritten, so runs can share a directory without locks. Every entry has a
 * checksum, and whatever goes wrong with one only makes it missing. */
#ifndef COVFOLD_BASE_CACHE_H
#define COVFOLD_BASE_CACHE_H

#include "base/buffer.h"
#include "base/error.h"

/* Once for a run: looks up all the `keys` that it may ask for, and appends a plan for its readers.
 * It creates the directory if need be.
 *
 * A pack is used if at least half of it is asked for, up to `most_packs` of them. Of the others,
 * those that were used last are kept, up to that number and CACHE_SPARE_BYTES. */
bool cache_plan(const char *directory, const uint64_t *keys, size_t count, size_t most_packs,
		struct buffer *plan, struct error *error);

#define CACHE_SPARE_BYTES (UINT64_C(1) << 30)

/* One process's access. */
struct cache {
	const char *directory;
	struct span plan; /* set it before each use */

	int read_fd;
	uint32_t read_pack;

	int pack_fd;
	int index_fd;
	uint64_t pack_size;
	uint64_t index_size;
	bool is_read_only; /* after a write has failed */
};

struct cache cache_open(const char *directory);

/* Replaces the contents of `entry`. Returns false if there is no sound one. */
bool cache_get(struct cache *cache, uint64_t key, struct buffer *entry);

/* Fails at most once, and does nothing after that. */
bool cache_put(struct cache *cache, uint64_t key, struct span entry, struct error *error);

void cache_close(struct cache *cache);

#endif
