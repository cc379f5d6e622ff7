/* Small integer helpers. */
#ifndef COVFOLD_BASE_NUMBER_H
#define COVFOLD_BASE_NUMBER_H

#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* -1, 0 or 1, for a qsort comparator. */
static inline int compare_numbers(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

/* Unlike a wrapping sum, this one never turns hits into a miss, and is still associative. */
static inline uint64_t add_saturating(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t subtract_saturating(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* Returns the size of an array, or SIZE_MAX on overflow, which no allocator accepts. */
static inline size_t array_size(uint64_t count, size_t item_size)
{
	return count > SIZE_MAX / item_size ? SIZE_MAX : (size_t)count * item_size;
}

static inline uint64_t smaller_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t larger_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* The result is a size_t if the operands' types show that it fits, which matters on 32-bit targets.
 */
#define smaller_of(a, b) SIZE_IF(FITS_SIZE(a) || FITS_SIZE(b), smaller_u64(a, b))
#define larger_of(a, b) SIZE_IF(FITS_SIZE(a) && FITS_SIZE(b), larger_u64(a, b))

#define FITS_SIZE(number) (sizeof(__typeof__((number) + 0)) <= sizeof(size_t))
#define SIZE_IF(fits, number) \
	((__typeof__(__builtin_choose_expr(fits, (size_t)0, (uint64_t)0)))(number))

/* Rounded up. */
static inline uint64_t in_megabytes(uint64_t bytes)
{
	return bytes / MIB + (bytes % MIB != 0);
}

/* The ending of an English plural. */
static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif
