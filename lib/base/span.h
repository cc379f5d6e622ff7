/* Spans: borrowed bytes that know their size. A span need not end in NUL. */
#ifndef COVFOLD_BASE_SPAN_H
#define COVFOLD_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
	const char *data; /* may be NULL when size is 0 */
	size_t size;
};

#define SPAN(literal) ((struct span){ "" literal, sizeof(literal) - 1 })
#define SPAN_OF_OBJECT(object) ((struct span){ (const char *)&(object), sizeof(object) })

/* The two arguments of a "%.*s" conversion. */
#define SPAN_ARGS(span) (int)(span).size, (span).data ? (span).data : ""

#define BYTE_ORDER_MARK SPAN("\xef\xbb\xbf")

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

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
static inline struct span span_first(struct span span, uint64_t count)
{
	return (struct span){ span.data, count < span.size ? (size_t)count : span.size };
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Compares byte by byte; a prefix sorts first. */
static inline int span_compare(struct span a, struct span b)
{
	const size_t common = a.size < b.size ? a.size : b.size;
	const int order = common ? memcmp(a.data, b.data, common) : 0;

	return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool span_starts_with(struct span span, struct span prefix)
{
	return span.size >= prefix.size &&
	       (prefix.size == 0 || memcmp(span.data, prefix.data, prefix.size) == 0);
}

static inline bool span_ends_with(struct span span, struct span suffix)
{
	return span.size >= suffix.size &&
	       span_equal(span_after(span, span.size - suffix.size), suffix);
}

/* How many last bytes they share. */
static inline size_t span_common_end(struct span a, struct span b)
{
	size_t size = 0;

	while (size < a.size && size < b.size &&
	       a.data[a.size - size - 1] == b.data[b.size - size - 1])
		size++;
	return size;
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_word_character(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}

static inline char to_lower(char c)
{
	return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Like span_compare(), ignoring the case of ASCII letters. */
static inline int span_compare_ignoring_case(struct span a, struct span b)
{
	for (size_t i = 0; i < a.size && i < b.size; i++)
		if (to_lower(a.data[i]) != to_lower(b.data[i]))
			return (unsigned char)to_lower(a.data[i]) -
			       (unsigned char)to_lower(b.data[i]);
	return (a.size > b.size) - (a.size < b.size);
}

static inline struct span span_trim(struct span span)
{
	while (span.size > 0 && is_blank(span.data[span.size - 1]))
		span.size--;
	while (span.size > 0 && is_blank(span.data[0]))
		span = span_after(span, 1);
	return span;
}

/* Returns the number of UTF-8 characters. */
static inline size_t span_characters(struct span span)
{
	size_t count = 0;

	for (size_t i = 0; i < span.size; i++)
		count += (span.data[i] & 0xc0) != 0x80;
	return count;
}

/* Returns the part of *rest before the first `separator`, or all of it if there is none. Removes
 * that part and the separator from *rest. */
static inline struct span span_cut(struct span *rest, char separator)
{
	const char *const found = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
	const struct span first = found ? span_first(*rest, (size_t)(found - rest->data)) : *rest;

	*rest = span_after(*rest, first.size + (found != NULL));
	return first;
}

/* Whether `word` is one of `words`, which have a space between them. */
static inline bool span_is_among(struct span word, const char *words)
{
	for (struct span rest = span_of(words); word.size > 0 && rest.size > 0;)
		if (span_equal(span_cut(&rest, ' '), word))
			return true;
	return false;
}

/* If *rest starts with `prefix`, removes it and returns true. */
static inline bool span_skip(struct span *rest, struct span prefix)
{
	const bool found = span_starts_with(*rest, prefix);

	if (found)
		*rest = span_after(*rest, prefix.size);
	return found;
}

/* The first occurrence of `part`, which is not empty, or NULL. */
static inline const char *span_find(struct span span, struct span part)
{
	return span.size ? memmem(span.data, span.size, part.data, part.size) : NULL;
}

/* The same, and several times as fast if the byte part[rare] is rare in the text: memchr() has
 * vector code for every processor, and memmem() has none. */
static inline const char *span_find_rare(struct span span, struct span part, size_t rare)
{
	for (size_t at = rare; at < span.size; at++) {
		const char *const found = memchr(span.data + at, part.data[rare], span.size - at);

		if (!found)
			break;
		at = (size_t)(found - span.data);
		if (span_starts_with(span_after(span, at - rare), part))
			return found - rare;
	}
	return NULL;
}

#endif
