/* Typed arrays that grow. A zeroed vector is empty; growing one moves its items.
 * The macros evaluate their vector argument more than once. */
#ifndef COVFOLD_BASE_VECTOR_H
#define COVFOLD_BASE_VECTOR_H

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/span.h"

#define VECTOR(type)             \
	struct {                 \
		type *items;     \
		size_t count;    \
		size_t capacity; \
	}

/* Makes room for `extra` more items. */
#define vector_reserve(vector, extra)                                                           \
	((vector)->capacity - (vector)->count >= (extra)                                        \
		 ? (void)0                                                                      \
		 : (void)((vector)->items = vector_grow((vector)->items, &(vector)->capacity,   \
							add_saturating((vector)->count, extra), \
							sizeof((vector)->items[0]))))

/* Adds an uninitialised item and returns its address. */
#define vector_push(vector) (vector_reserve(vector, 1), &(vector)->items[(vector)->count++])

#define vector_sort(vector, compare) \
	sort_array((vector)->items, (vector)->count, sizeof((vector)->items[0]), compare)

#define vector_free(vector)                                    \
	(memory_free((vector)->items), (vector)->items = NULL, \
	 (vector)->count = (vector)->capacity = 0)

/* Borrowed strings, such as the values of a repeated option. */
typedef VECTOR(const char *) string_list;
typedef VECTOR(struct span) span_list;

/* For sorting a string_list. */
static inline int compare_strings(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static inline bool string_list_has(const string_list *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->items[i], text) == 0)
			return true;
	return false;
}

static inline void *vector_grow(void *items, size_t *capacity, uint64_t needed, size_t item_size)
{
	if (needed > PTRDIFF_MAX)
		memory_exhausted();
	*capacity = larger_of((size_t)needed,
			      *capacity + memory_growth(*capacity * item_size) / item_size + 16);
	return memory_resize(items, *capacity, item_size);
}

/* Like qsort(), but quick on sorted input, and `items` may be NULL if `count` is 0. */
static inline void sort_array(void *items, size_t count, size_t size,
			      int (*compare)(const void *, const void *))
{
	for (size_t i = 1; i < count; i++) {
		if (compare((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
			/* glibc's qsort allocates a copy, or pointers for large items. */
			const size_t copy = count * smaller_of(size, 32);

			memory_charge(copy);
			qsort(items, count, size, compare);
			memory_refund(copy);
			return;
		}
	}
}

#endif
