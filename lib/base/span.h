/* Spans: borrowed bytes that know their size. A span need not end in NUL. */
#ifndef COVFOLD_BASE_SPAN_H
#define COVFOLD_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
	const char *data; /* may be NULL when size is 0 */
	size_t size;
};

#define SPAN(literal) ((struct span){ "" literal, sizeof(literal) - 1 })
#define SPAN_OF_OBJECT(object) ((struct span){ (const char *)&(object), sizeof(object) })

/* The two arguments of a "%.*s" conversion. */
#define SPAN_ARGS(span) (int)(span).size, (span).data ? (span).data : ""

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline struct span span_of(const char *text)
{
	return (struct span){ text, strlen(text) };
}

/* What follows the first `count` bytes, which must exist. */
static inline struct span span_after(struct span span, size_t count)
{
	return count ? (struct span){ span.data + count, span.size - count } : span;
}

/* The first `count` bytes, or all of a shorter span. */
static inline struct span span_first(struct span span, size_t count)
{
	return (struct span){ span.data, count < span.size ? count : span.size };
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Byte order, with a prefix before what it begins. */
static inline int span_compare(struct span a, struct span b)
{
	const size_t common = a.size < b.size ? a.size : b.size;
	const int order = common ? memcmp(a.data, b.data, common) : 0;

	return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool span_starts_with(struct span span, struct span prefix)
{
	return span_equal(span_first(span, prefix.size), prefix);
}

static inline bool span_ends_with(struct span span, struct span suffix)
{
	return span.size >= suffix.size &&
	       span_equal(span_after(span, span.size - suffix.size), suffix);
}

/* The first occurrence of `part`, which is not empty, or NULL. */
static inline const char *span_find(struct span span, struct span part)
{
	return span.size ? memmem(span.data, span.size, part.data, part.size) : NULL;
}

#endif
