#include "tracefile/fields.h"

#include <stdlib.h>

static bool read_digits(struct span field, uint64_t *number)
{
	*number = 0;
	for (size_t i = 0; i < field.size; i++) {
		const unsigned digit = (unsigned)(field.data[i] - '0');

		if (digit > 9)
			return false;
		*number = *number > (UINT64_MAX - digit) / 10 ? UINT64_MAX : *number * 10 + digit;
	}
	return field.size > 0;
}

bool field_number(struct span field, uint32_t *number)
{
	uint64_t wide;
	const bool ok = read_digits(span_trim(field), &wide) && wide <= UINT32_MAX;

	*number = (uint32_t)wide;
	return ok;
}

static bool read_real(struct span field, uint64_t *number)
{
	char text[128] = { 0 };
	char *end;

	if (field.size == 0 || field.size >= sizeof(text))
		return false;
	memcpy(text, field.data, field.size);
	/* strtod() would also take signs, NaN, Infinity and hexadecimal. */
	if (strspn(text, "0123456789.") == 0 || strspn(text, "0123456789.eE+-") < field.size)
		return false;

	const double value = strtod(text, &end);

	if (value >= 0x1p64) {
		*number = UINT64_MAX;
	} else {
		*number = (uint64_t)value;
		*number += (double)*number < value;
	}
	return *end == '\0';
}

enum count_form field_count(struct span field, uint64_t *count)
{
	field = span_trim(field);

	const bool minus = span_skip(&field, SPAN("-"));

	if (!minus)
		span_skip(&field, SPAN("+"));
	if (!read_digits(field, count) && !read_real(field, count))
		return COUNT_BAD;
	if (!minus || *count == 0)
		return COUNT_GOOD;
	*count = 0;
	return COUNT_NEGATIVE;
}
