/* Allocation that is counted against a limit, and does not return on failure.
 *
 * No caller could recover, so exceeding the limit, or a refusal by the system, calls a handler that
 * must end the process. The default handler is abort(). Memory counts from the moment it is
 * reserved, so the count is never below what is resident. */
#ifndef COVFOLD_BASE_MEMORY_H
#define COVFOLD_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* `wanted` is what memory_in_use() would have been had the allocation succeeded. The limit is
 * lifted before the call. */
typedef void memory_handler(void *context, size_t wanted);

void memory_set_handler(memory_handler *handler, void *context);

/* Calls the handler. Use it when a library reports that it is out of memory, or a size
 * overflows. */
_Noreturn void memory_exhausted(void);

/* Lets this process take `size` bytes beyond what it has now. SIZE_MAX lifts the limit. */
void memory_allow(uint64_t size);

size_t memory_in_use(void);
size_t memory_left(void);

/* Start and stop counting memory that is allocated in some other way. */
void memory_charge(size_t size);
void memory_refund(size_t size);

/* Returns how many bytes to add to a full block of `size` bytes: it doubles, unless that would take
 * much of the memory that is left. */
size_t memory_growth(size_t size);

/* memory_new() returns zeroed memory. Free the results of these three with memory_free() only. */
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
