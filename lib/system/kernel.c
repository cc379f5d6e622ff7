#include "system/kernel.h"

struct span kernel_text(const char *path, struct arena *arena)
{
	struct buffer bytes = { 0 };
	struct error unused;
	const struct span text = file_read(path, &bytes, &unused)
					 ? arena_copy(arena, buffer_span(&bytes))
					 : SPAN("");

	buffer_free(&bytes);
	return text;
}

uint64_t kernel_number(struct span text, uint64_t otherwise)
{
	uint64_t number = 0;
	size_t digits = 0;

	text = span_trim(text);
	for (; digits < text.size && is_digit(text.data[digits]); digits++)
		number = number * 10 + (uint64_t)(text.data[digits] - '0');
	return digits > 0 ? number : otherwise;
}

uint64_t kernel_field(struct span text, const char *name, uint64_t otherwise)
{
	while (text.size > 0) {
		struct span line = span_cut(&text, '\n');

		if (span_skip(&line, span_of(name)) && line.size > 0 && is_blank(line.data[0]))
			return kernel_number(line, otherwise);
	}
	return otherwise;
}
