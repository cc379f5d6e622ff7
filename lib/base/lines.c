#include "base/lines.h"

/* Returns the first `byte` in `text`, or the end of `text`. */
static const char *find_or_end(struct span text, char byte)
{
	const char *const found = text.size ? memchr(text.data, byte, text.size) : NULL;

	return found ? found : span_after(text, text.size).data;
}

struct lines lines_of(struct span text)
{
	return (struct lines){
		.rest = text,
		.newline = find_or_end(text, '\n'),
		.carriage_return = find_or_end(text, '\r'),
	};
}

bool lines_next(struct lines *lines, struct span *line)
{
	struct span *const rest = &lines->rest;

	if (rest->size == 0)
		return false;
	if (lines->newline < rest->data)
		lines->newline = find_or_end(*rest, '\n');
	if (lines->carriage_return < rest->data)
		lines->carriage_return = find_or_end(*rest, '\r');

	const char *const end =
		lines->newline < lines->carriage_return ? lines->newline : lines->carriage_return;
	const size_t size = (size_t)(end - rest->data);
	const bool ends_in_crlf = size + 1 < rest->size && end + 1 == lines->newline;

	*line = span_first(*rest, size);
	*rest = span_after(*rest, size + (size < rest->size) + ends_in_crlf);
	lines->number++;
	return true;
}

void lines_replace_lone_returns(char *text, size_t size)
{
	for (size_t at = 0; at < size; at++) {
		at = (size_t)(find_or_end((struct span){ text + at, size - at }, '\r') - text);
		if (at < size && (at + 1 == size || text[at + 1] != '\n'))
			text[at] = '\n';
	}
}
