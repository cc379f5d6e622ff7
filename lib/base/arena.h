/* Arenas: many allocations with one lifetime. A zeroed arena is empty and ready for use.
 * Allocations are aligned to 8 bytes, and live until the arena is reset or freed. */
#ifndef COVFOLD_BASE_ARENA_H
#define COVFOLD_BASE_ARENA_H

#include <stddef.h>

#include "base/number.h"
#include "base/span.h"

struct arena {
	struct arena_chunk *chunk; /* the newest */
	struct arena_chunk *spare; /* chunks that arena_reset() kept */
	char *next;
	size_t left;   /* stays 0 under AddressSanitizer, which then sees every allocation */
	size_t mapped; /* without the spare chunks */
};

void *arena_alloc_slowly(struct arena *arena, size_t size) __attribute__((returns_nonnull));

static inline void *arena_alloc(struct arena *arena, size_t size)
{
	const size_t rounded = (size + 7) & ~(size_t)7;
	char *const memory = arena->next;

	/* `left` is a multiple of 8, so this test covers `rounded`, which may have overflowed. */
	if (size >= arena->left)
		return arena_alloc_slowly(arena, size);
	arena->next += rounded;
	arena->left -= rounded;
	return memory;
}

void *arena_zalloc(struct arena *arena, size_t size);

#define arena_array(arena, type, count) \
	((type *)arena_alloc(arena, array_size(count, sizeof(type))))
#define arena_zeroed(arena, type, count) \
	((type *)arena_zalloc(arena, array_size(count, sizeof(type))))

static inline size_t arena_used(const struct arena *arena)
{
	return arena->mapped - arena->left;
}

/* A copy of `span`, followed by a NUL that its size does not include. */
struct span arena_copy(struct arena *arena, struct span span);

/* The same, with ASCII letters in lower case. */
struct span arena_lower_case(struct arena *arena, struct span text);

/* Returns a copy of a vector's items, and frees those. Only its count is still valid. */
#define vector_move_to(arena, vector) \
	arena_adopt(arena, (vector)->items, (vector)->count * sizeof((vector)->items[0]))
void *arena_adopt(struct arena *arena, void *memory, size_t size);

char *arena_printf(struct arena *arena, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Frees every allocation, but keeps the memory for reuse unless memory is short. */
void arena_reset(struct arena *arena);

/* Frees every allocation and returns the memory to the system. */
void arena_free(struct arena *arena);

#endif
