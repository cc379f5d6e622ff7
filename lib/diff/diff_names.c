#include "diff/diff_names.h"

#include "base/number.h"

/* Takes what follows a backslash off *text. */
static char unescape(struct span *text)
{
	static const char letters[] = "abtnvfr"; /* the codes from 7 on */
	const char first = text->data[0];
	const char *const letter = first ? strchr(letters, first) : NULL;
	unsigned code = 0;
	size_t digits = 0;

	for (; digits < 3 && digits < text->size && is_digit(text->data[digits]); digits++)
		code = code * 8 + (unsigned)(text->data[digits] - '0');
	*text = span_after(*text, digits ? digits : 1);
	if (digits)
		return (char)code;
	return (char)(letter ? '\a' + (letter - letters) : first);
}

struct span diff_name_read(struct span text, struct arena *arena)
{
	if (!span_skip(&text, SPAN("\"")))
		return arena_copy(arena, span_cut(&text, '\t'));

	char *const name = arena_alloc(arena, text.size + 1);
	size_t size = 0;

	while (text.size > 0 && text.data[0] != '"') {
		const bool escaped = text.size > 1 && text.data[0] == '\\';

		name[size] = text.data[0];
		text = span_after(text, 1);
		if (escaped)
			name[size] = unescape(&text);
		size++;
	}
	return (struct span){ name, size };
}

/* A name can hold the separator too. The prefixes have about the same length, so the separator
 * that is nearest to the middle is the real one. */
void diff_name_read_pair(struct span text, struct span separator, struct span names[2],
			 struct arena *arena)
{
	const size_t middle = (size_t)subtract_saturating(text.size, separator.size) / 2;
	size_t split = 0;

	for (size_t step = 0; step <= middle && split == 0; step++)
		if (span_starts_with(span_after(text, middle - step), separator))
			split = middle - step;
		else if (span_starts_with(span_after(text, middle + step), separator))
			split = middle + step;
	names[0] = diff_name_read(span_first(text, split), arena);
	names[1] = diff_name_read(span_after(text, split ? split + separator.size : 0), arena);
}

struct span diff_name_without_prefix(struct span old, struct span fresh)
{
	for (struct span end = fresh; end.size > 0; span_cut(&end, '/'))
		if (span_ends_with(old, end) &&
		    (old.size == end.size || old.data[old.size - end.size - 1] == '/'))
			return end;
	return fresh;
}
