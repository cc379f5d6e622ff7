/* Hashes. hash_bytes() is XXH3 and must stay so: it decides which --shard takes an object, and
 * machines with different releases have to agree. No output depends on the others. */
#ifndef COVFOLD_BASE_HASH_H
#define COVFOLD_BASE_HASH_H

#include <stdint.h>

#include "base/span.h"

uint64_t hash_bytes(struct span bytes);

/* One-to-one, so a table of numbers needs no comparison beyond the hashes. */
static inline uint64_t hash_number(uint64_t number)
{
	number *= UINT64_C(0x9e3779b97f4a7c15);
	return number ^ number >> 32;
}

/* One-to-one too. */
static inline uint64_t hash_pair(uint32_t high, uint32_t low)
{
	return hash_number((uint64_t)high << 32 | low);
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t more)
{
	return hash_number((hash << 7 | hash >> 57) ^ more);
}

#endif
