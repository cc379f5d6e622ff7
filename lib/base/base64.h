/* Base64, without padding. */
#ifndef COVFOLD_BASE_BASE64_H
#define COVFOLD_BASE_BASE64_H

#include "base/span.h"

static inline size_t base64_size(size_t size)
{
	return (size * 4 + 2) / 3;
}

/* Writes base64_size(bytes.size) characters to `text`, and returns that number. */
static inline size_t base64_encode(struct span bytes, char *text)
{
	static const char alphabet[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	const unsigned char *const data = (const unsigned char *)bytes.data;
	const size_t size = base64_size(bytes.size);

	for (size_t i = 0; i < size; i++) {
		const size_t at = 6 * i / 8;
		const unsigned pair =
			(unsigned)data[at] << 8 | (at + 1 < bytes.size ? data[at + 1] : 0);

		text[i] = alphabet[pair >> (10 - 6 * i % 8) & 63];
	}
	return size;
}

#endif
