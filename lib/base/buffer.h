/* Byte buffers that grow. A zeroed buffer is empty; setting `size` to 0 reuses its memory. */
#ifndef COVFOLD_BASE_BUFFER_H
#define COVFOLD_BASE_BUFFER_H

#include <stdarg.h>
#include <stdint.h>

#include "base/span.h"

struct buffer {
	char *data;
	size_t size;
	size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);
void buffer_free(struct buffer *buffer);

/* Makes room for more than `extra` bytes and returns the end of the contents. The caller may write
 * there and then increase `size`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
	if (buffer->capacity - buffer->size <= extra)
		buffer_grow(buffer, extra);
	return buffer->data + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, struct span bytes)
{
	if (bytes.size) {
		memcpy(buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
		buffer->size += bytes.size;
	}
}

#define buffer_add_object(buffer, object) buffer_add(buffer, SPAN_OF_OBJECT(object))

static inline void buffer_add_char(struct buffer *buffer, char c)
{
	*buffer_reserve(buffer, 1) = c;
	buffer->size++;
}

/* Adds `text` with its NUL. */
static inline void buffer_add_string(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, (struct span){ text, strlen(text) + 1 });
}

enum { LONGEST_DECIMAL = 20 };

char *put_large_decimal(char *at, uint64_t number);

/* Writes the digits of `number` at `at`, which must have room for LONGEST_DECIMAL bytes. Returns
 * their end. */
static inline char *put_decimal(char *at, uint64_t number)
{
	if (number < 10) {
		*at = (char)('0' + number);
		return at + 1;
	}
	if (number >= 10000)
		return put_large_decimal(at, number);

	/* Avoids a loop, whose length the branch predictor would often miss. */
	const uint32_t small = (uint32_t)number;
	const uint32_t count = 2U + (small >= 100) + (small >= 1000);

	at[0] = (char)('0' + small / 1000);
	at[count > 3] = (char)('0' + small / 100 % 10);
	at[count - 2] = (char)('0' + small / 10 % 10);
	at[count - 1] = (char)('0' + small % 10);
	return at + count;
}

static inline void buffer_add_decimal(struct buffer *buffer, uint64_t number)
{
	const char *const end = put_decimal(buffer_reserve(buffer, LONGEST_DECIMAL), number);

	buffer->size = (size_t)(end - buffer->data);
}

/* Appends `lead`, the number, and a double quote, as for an attribute in XML. */
static inline void buffer_add_attribute(struct buffer *buffer, struct span lead, uint64_t number)
{
	buffer_add(buffer, lead);
	buffer_add_decimal(buffer, number);
	buffer_add_char(buffer, '"');
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
	__attribute__((format(printf, 2, 0)));

/* The results of these two are valid until the buffer next changes. */
static inline struct span buffer_span(const struct buffer *buffer)
{
	return (struct span){ buffer->data, buffer->size };
}

static inline const char *buffer_string(struct buffer *buffer)
{
	*buffer_reserve(buffer, 0) = '\0';
	return buffer->data;
}

#endif
