/* Slices: shares of the functions, by the hashes of their names. A function's mapping, name and
 * counters all fall in the same slice, so slices can be read apart. */
#ifndef COVFOLD_LLVM_SLICE_H
#define COVFOLD_LLVM_SLICE_H

#include <stdbool.h>
#include <stdint.h>

/* The indices count from 0, and both counts are at least 1. */
struct name_slice {
	uint32_t shard; /* the share of this run, under --shard */
	uint32_t shards;
	uint32_t part; /* of that, the share of one unit */
	uint32_t parts;
};

#define WHOLE_SLICE ((struct name_slice){ 0, 1, 0, 1 })

static inline bool slice_has(struct name_slice slice, uint64_t name_hash)
{
	return (slice.shards == 1 || (uint32_t)name_hash % slice.shards == slice.shard) &&
	       (slice.parts == 1 || (uint32_t)(name_hash >> 32) % slice.parts == slice.part);
}

#endif
