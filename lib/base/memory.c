#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/number.h"

static memory_handler *exhausted_handler;
static void *exhausted_context;

void memory_set_handler(memory_handler *handler, void *context)
{
	exhausted_handler = handler;
	exhausted_context = context;
}

void memory_exhausted(void)
{
	if (exhausted_handler)
		exhausted_handler(exhausted_context);
	abort();
}

static void *checked(void *memory)
{
	if (!memory)
		memory_exhausted();
	return memory;
}

void *memory_new(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, count ? count : 1, size));
}

char *memory_strdup(const char *text)
{
	return checked(strdup(text));
}

static void *map(size_t size, int sharing)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		memory_exhausted();
	return pages;
}

void *memory_map_private(size_t size)
{
	void *pages = map(size, MAP_PRIVATE);

	if (size >= 2 * MIB)
		(void)madvise(pages, size, MADV_HUGEPAGE); /* only a hint */
	return pages;
}

void *memory_map_shared(size_t size)
{
	return map(size, MAP_SHARED);
}

void memory_unmap(void *pages, size_t size)
{
	if (pages)
		munmap(pages, size);
}
