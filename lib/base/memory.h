/* Allocation that does not return on failure.
 *
 * No caller could do better than give up, so running out of memory calls one handler, which
 * must end the process. Until a handler is set, that is abort(). */
#ifndef COVFOLD_BASE_MEMORY_H
#define COVFOLD_BASE_MEMORY_H

#include <stddef.h>

typedef void memory_handler(void *context);

void memory_set_handler(memory_handler *handler, void *context);
_Noreturn void memory_exhausted(void);

/* These are released with free(). memory_new() gives zeroed memory. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_strdup(const char *text) __attribute__((returns_nonnull));

/* Zeroed pages straight from the kernel, which go back to it when unmapped. A large private
 * mapping asks for huge pages. A shared one stays shared with children forked afterwards. */
void *memory_map_private(size_t size) __attribute__((returns_nonnull));
void *memory_map_shared(size_t size) __attribute__((returns_nonnull));
void memory_unmap(void *pages, size_t size);

#endif
