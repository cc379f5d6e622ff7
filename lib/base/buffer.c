#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"

void buffer_grow(struct buffer *buffer, size_t extra)
{
	if (extra > PTRDIFF_MAX - buffer->size)
		memory_exhausted();
	buffer->capacity = larger_of(buffer->size + extra + 1,
				     buffer->capacity + memory_growth(buffer->capacity) + 256);
	buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
}

void buffer_free(struct buffer *buffer)
{
	memory_free(buffer->data);
	*buffer = (struct buffer){ 0 };
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
	va_list again;

	va_copy(again, arguments);
	const int size = vsnprintf(NULL, 0, format, arguments);
	if (size > 0) {
		vsnprintf(buffer_reserve(buffer, (size_t)size), (size_t)size + 1, format, again);
		buffer->size += (size_t)size;
	}
	va_end(again);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(buffer, format, arguments);
	va_end(arguments);
}

char *put_large_decimal(char *at, uint64_t number)
{
	char *end = at + 1;

	for (uint64_t rest = number; rest >= 10; rest /= 10)
		end++;
	for (char *digit = end; digit > at; number /= 10)
		*--digit = (char)('0' + number % 10);
	return end;
}
