/* Cursors: the only way to reach the bytes of a binary input.
 *
 * Failure is sticky. A read past the end sets `failed`, returns zeros and leaves the cursor empty,
 * so a parser reads a group of fields and checks once. */
#ifndef COVFOLD_BASE_CURSOR_H
#define COVFOLD_BASE_CURSOR_H

#include <stdint.h>

#include "base/span.h"

struct cursor {
	const char *at;
	size_t left;
	bool swapped; /* words are not in this machine's byte order */
	bool failed;
};

static inline struct cursor cursor_over(struct span bytes)
{
	return (struct cursor){ .at = bytes.data ? bytes.data : "", .left = bytes.size };
}

static inline struct span cursor_take(struct cursor *cursor, uint64_t size)
{
	const char *const start = cursor->at;

	if (UNLIKELY(size > cursor->left)) {
		cursor->failed = true;
		cursor->left = 0;
		return (struct span){ start, 0 };
	}
	cursor->at += size;
	cursor->left -= (size_t)size;
	return (struct span){ start, (size_t)size };
}

/* A cursor over the next `size` bytes, which cannot see what follows them. */
static inline struct cursor cursor_split(struct cursor *cursor, uint64_t size)
{
	const struct span part = cursor_take(cursor, size);

	return (struct cursor){ part.data, part.size, cursor->swapped, cursor->failed };
}

/* Copies the next bytes as they are. */
static inline void cursor_copy(struct cursor *cursor, void *to, size_t size)
{
	if (UNLIKELY(size > cursor->left)) {
		memset(to, 0, size);
		cursor->failed = true;
		cursor->left = 0;
		return;
	}
	memcpy(to, cursor->at, size);
	cursor->at += size;
	cursor->left -= size;
}

#define cursor_copy_object(cursor, object) cursor_copy(cursor, &(object), sizeof(object))

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	uint32_t word;

	cursor_copy_object(cursor, word);
	return cursor->swapped ? __builtin_bswap32(word) : word;
}

/* Returns the text up to the next NUL, and skips the NUL. */
static inline const char *cursor_string(struct cursor *cursor)
{
	const struct span text = cursor_take(cursor, strnlen(cursor->at, cursor->left) + 1);

	return text.size ? text.data : "";
}

#endif
