#include "base/arena.h"

#include <stdlib.h>

#include "base/buffer.h"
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

static void release_chunks(struct arena_chunk **list);

#ifdef ONE_CHUNK_PER_ALLOCATION

static void release_chunk(struct arena_chunk *chunk)
{
	memory_free(chunk);
}

static void *alloc_in_new_chunk(struct arena *arena, size_t size)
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

/* Returns a spare chunk of at least `least` bytes. If there is none, frees all the spares. */
static struct arena_chunk *take_spare(struct arena *arena, size_t least)
{
	for (struct arena_chunk **link = &arena->spare; *link; link = &(*link)->previous) {
		struct arena_chunk *const chunk = *link;

		if (chunk->size >= least) {
			*link = chunk->previous;
			return chunk;
		}
	}
	release_chunks(&arena->spare);
	return NULL;
}

static struct arena_chunk *map_chunk(const struct arena *arena, size_t least)
{
	size_t size = larger_of(least, smaller_of(memory_growth(arena->mapped), LARGEST_STEP));
	size_t step = arena->chunk || size > FIRST_CHUNK ? HUGE_PAGE : FIRST_CHUNK;

	if (memory_left() / 16 < step)
		step = SMALL_STEP;
	size = (size + step - 1) & ~(step - 1);

	struct arena_chunk *const chunk = memory_map_private(size);

	chunk->size = size;
	return chunk;
}

static void *alloc_in_new_chunk(struct arena *arena, size_t size)
{
	const size_t rounded = (size + 7) & ~(size_t)7;
	const size_t least = sizeof(struct arena_chunk) + rounded;
	struct arena_chunk *const spare = take_spare(arena, least);
	struct arena_chunk *const chunk = spare ? spare : map_chunk(arena, least);

	link_chunk(arena, chunk, chunk->size);
	arena->next = chunk->bytes + rounded;
	arena->left = chunk->size - least;
	return chunk->bytes;
}

/* Chunks are kept because fresh pages cost page faults. The oldest, which is small, is reused
 * first. */
void arena_reset(struct arena *arena)
{
	size_t held = 0;

	while (arena->chunk) {
		struct arena_chunk *const chunk = arena->chunk;

		arena->chunk = chunk->previous;
		chunk->previous = arena->spare;
		arena->spare = chunk;
	}
	*arena = (struct arena){ .spare = arena->spare };
	for (const struct arena_chunk *chunk = arena->spare; chunk; chunk = chunk->previous)
		held += chunk->size;
	if (held > memory_left())
		arena_free(arena);
}

#endif

void *arena_alloc_slowly(struct arena *arena, size_t size)
{
	if (size > PTRDIFF_MAX) /* adding a header or rounding up could overflow */
		memory_exhausted();
	return alloc_in_new_chunk(arena, size);
}

struct span arena_copy(struct arena *arena, struct span span)
{
	char *const copy = arena_alloc(arena, span.size + 1);

	if (span.size)
		memcpy(copy, span.data, span.size);
	copy[span.size] = '\0';
	return (struct span){ copy, span.size };
}

static void release_chunks(struct arena_chunk **list)
{
	while (*list) {
		struct arena_chunk *const chunk = *list;

		*list = chunk->previous;
		release_chunk(chunk);
	}
}

void arena_free(struct arena *arena)
{
	release_chunks(&arena->chunk);
	release_chunks(&arena->spare);
	*arena = (struct arena){ 0 };
}

void *arena_zalloc(struct arena *arena, size_t size)
{
	return memset(arena_alloc(arena, size), 0, size);
}

void *arena_adopt(struct arena *arena, void *memory, size_t size)
{
	void *const copy = (void *)arena_copy(arena, (struct span){ memory, size }).data;

	memory_free(memory);
	return copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	struct buffer text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);

	char *const copy = (char *)arena_copy(arena, buffer_span(&text)).data;

	buffer_free(&text);
	return copy;
}

struct span arena_lower_case(struct arena *arena, struct span text)
{
	char *const copy = (char *)arena_copy(arena, text).data;

	for (size_t i = 0; i < text.size; i++)
		copy[i] = to_lower(copy[i]);
	return (struct span){ copy, text.size };
}
