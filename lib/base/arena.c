#include "base/arena.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"

#if defined(__SANITIZE_ADDRESS__)
#define ONE_CHUNK_PER_ALLOCATION 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONE_CHUNK_PER_ALLOCATION 1
#endif
#endif

struct arena_chunk {
	struct arena_chunk *previous;
	size_t size;
	char bytes[];
};

static void link_chunk(struct arena *arena, struct arena_chunk *chunk, size_t size)
{
	chunk->previous = arena->chunk;
	chunk->size = size;
	arena->chunk = chunk;
	arena->mapped += size;
}

#ifdef ONE_CHUNK_PER_ALLOCATION

static void release_chunk(struct arena_chunk *chunk)
{
	memory_free(chunk);
}

void *arena_alloc_slowly(struct arena *arena, size_t size)
{
	const size_t whole = sizeof(struct arena_chunk) + size;

	link_chunk(arena, memory_resize(NULL, 1, whole), whole);
	return arena->chunk->bytes;
}

void arena_reset(struct arena *arena)
{
	arena_free(arena);
}

#else

/* Small jobs stay in one small chunk. The others get whole huge pages, unless memory is short. */
#define FIRST_CHUNK (256 * KIB)
#define SMALL_STEP (64 * KIB)
#define HUGE_PAGE (2 * MIB)
#define LARGEST_STEP (16 * MIB)

static void release_chunk(struct arena_chunk *chunk)
{
	memory_unmap(chunk, chunk->size);
}

static void rewind_chunk(struct arena *arena)
{
	arena->next = arena->chunk->bytes;
	arena->left = arena->chunk->size - sizeof(struct arena_chunk);
}

static void add_chunk(struct arena *arena, size_t size)
{
	size_t step = arena->chunk || size > FIRST_CHUNK ? HUGE_PAGE : FIRST_CHUNK;

	if (memory_left() / 16 < step)
		step = SMALL_STEP;
	size = (size + step - 1) & ~(step - 1);
	link_chunk(arena, memory_map_private(size), size);
	rewind_chunk(arena);
}

void *arena_alloc_slowly(struct arena *arena, size_t size)
{
	const size_t rounded = (size + 7) & ~(size_t)7;
	const size_t step = smaller_of(memory_growth(arena->mapped), LARGEST_STEP);

	add_chunk(arena, larger_of(sizeof(struct arena_chunk) + rounded, step));
	arena->next += rounded;
	arena->left -= rounded;
	return arena->chunk->bytes;
}

void arena_reset(struct arena *arena)
{
	const size_t mapped = arena->mapped;

	if (!arena->chunk)
		return;
	if (arena->chunk->previous || mapped > memory_left()) {
		arena_free(arena);
		if (mapped > memory_left() / 2) /* too much to hold on to */
			return;
		add_chunk(arena, mapped);
	}
	rewind_chunk(arena);
}

#endif

struct span arena_copy(struct arena *arena, struct span span)
{
	char *const copy = arena_alloc(arena, span.size + 1);

	if (span.size)
		memcpy(copy, span.data, span.size);
	copy[span.size] = '\0';
	return (struct span){ copy, span.size };
}

void arena_free(struct arena *arena)
{
	while (arena->chunk) {
		struct arena_chunk *const chunk = arena->chunk;

		arena->chunk = chunk->previous;
		release_chunk(chunk);
	}
	*arena = (struct arena){ 0 };
}
