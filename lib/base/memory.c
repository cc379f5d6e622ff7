#include "base/memory.h"

#include <assert.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/number.h"

static memory_handler *exhausted_handler;
static void *exhausted_context;
static size_t in_use;
static size_t limit = SIZE_MAX;

void memory_set_handler(memory_handler *handler, void *context)
{
	exhausted_handler = handler;
	exhausted_context = context;
}

static _Noreturn void out_of_memory(size_t size)
{
	memory_handler *const handler = exhausted_handler;

	exhausted_handler = NULL; /* it may allocate, and fail again */
	limit = SIZE_MAX;
	if (handler)
		handler(exhausted_context, size < SIZE_MAX - in_use ? in_use + size : SIZE_MAX);
	abort();
}

void memory_exhausted(void)
{
	out_of_memory(0);
}

void memory_allow(uint64_t size)
{
	limit = size < SIZE_MAX - in_use ? in_use + (size_t)size : SIZE_MAX;
#ifdef M_MMAP_THRESHOLD
	/* Left to itself, glibc raises these as it goes, and then keeps what is freed. */
	mallopt(M_MMAP_THRESHOLD, 256 * KIB);
	mallopt(M_TRIM_THRESHOLD, 512 * KIB);
#endif
}

size_t memory_in_use(void)
{
	return in_use;
}

size_t memory_left(void)
{
	return limit > in_use ? limit - in_use : 0;
}

void memory_charge(size_t size)
{
	if (size > memory_left())
		out_of_memory(size);
	in_use += size;
}

void memory_refund(size_t size)
{
	assert(size <= in_use);
	in_use -= size;
}

size_t memory_growth(size_t size)
{
	return larger_of(smaller_of(size, memory_left() / 8), size / 32);
}

/* The size of a block, including the word that malloc keeps in front of it. */
static size_t footprint(void *memory)
{
	return memory ? malloc_usable_size(memory) + sizeof(size_t) : 0;
}

/* Returns the size of an array that replaces `old_size` bytes. Does not return if the size
 * overflows or exceeds the limit. */
static size_t checked_size(size_t count, size_t size, size_t old_size)
{
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes))
		out_of_memory(SIZE_MAX);
	if (bytes > old_size && bytes - old_size > memory_left())
		out_of_memory(bytes - old_size);
	return bytes ? bytes : 1;
}

void *memory_new(size_t count, size_t size)
{
	const size_t bytes = checked_size(count, size, 0);
	void *const memory = calloc(1, bytes);

	if (!memory)
		out_of_memory(bytes);
	in_use += footprint(memory);
	return memory;
}

/* The advice covers whole pages, so that realloc() can still move the mapping in one piece. */
static void ask_for_huge_pages(void *memory, size_t size)
{
	const size_t lead = (uintptr_t)memory % (uintptr_t)sysconf(_SC_PAGESIZE);

	if (size >= 2 * MIB)
		(void)madvise((char *)memory - lead, lead + size, MADV_HUGEPAGE);
}

void *memory_resize(void *old, size_t count, size_t size)
{
	const size_t old_size = footprint(old);
	const size_t bytes = checked_size(count, size, old_size);
	void *const memory = realloc(old, bytes);

	if (!memory)
		out_of_memory(bytes);
	ask_for_huge_pages(memory, malloc_usable_size(memory));
	in_use += footprint(memory) - old_size;
	return memory;
}

char *memory_strdup(const char *text)
{
	const size_t size = strlen(text) + 1;

	return memcpy(memory_resize(NULL, size, 1), text, size);
}

void memory_free(void *memory)
{
	memory_refund(footprint(memory));
	free(memory);
}

static void *map(size_t size, int sharing)
{
	void *const pages = mmap(NULL, checked_size(size, 1, 0), PROT_READ | PROT_WRITE,
				 sharing | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		out_of_memory(size);
	in_use += size;
	return pages;
}

void *memory_map_private(size_t size)
{
	void *const pages = map(size, MAP_PRIVATE);

	ask_for_huge_pages(pages, size);
	return pages;
}

void *memory_map_shared(size_t size)
{
	return map(size, MAP_SHARED);
}

void memory_unmap(void *pages, size_t size)
{
	if (!pages)
		return;
	munmap(pages, size);
	memory_refund(size);
}
