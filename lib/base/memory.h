/* Allocation that is counted against a limit, and does not return on failure.
 *
 * No caller could do better than give up, so passing the limit, or being refused by the system,
 * calls one handler, which must end the process. Until a handler is set, that is abort().
 * Memory counts from when it is reserved, so the count is never below what is resident. */
#ifndef COVFOLD_BASE_MEMORY_H
#define COVFOLD_BASE_MEMORY_H

#include <stddef.h>

/* `wanted` is what memory_in_use() would have come to. The limit is lifted before the call. */
typedef void memory_handler(void *context, size_t wanted);

void memory_set_handler(memory_handler *handler, void *context);

/* For when a library reports that it has run out. */
_Noreturn void memory_exhausted(void);

/* Lets this process take `size` bytes beyond what it has now. SIZE_MAX lifts the limit. */
void memory_allow(size_t size);

size_t memory_in_use(void);
size_t memory_left(void);

/* Counts memory that is taken in some other way, and then stops counting it. */
void memory_charge(size_t size);
void memory_refund(size_t size);

/* How many bytes to add to something of `size` that is full: as many again, unless that would
 * take much of what is left. */
size_t memory_growth(size_t size);

/* memory_new() gives zeroed memory. Only memory_free() may release what these give. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_strdup(const char *text) __attribute__((returns_nonnull));
void memory_free(void *memory);

/* Zeroed pages straight from the kernel, which go back to it when unmapped. A large private
 * mapping asks for huge pages. A shared one stays shared with children forked afterwards. */
void *memory_map_private(size_t size) __attribute__((returns_nonnull));
void *memory_map_shared(size_t size) __attribute__((returns_nonnull));
void memory_unmap(void *pages, size_t size);

#endif
