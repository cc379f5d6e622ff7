#include "tracefile/window.h"

#include "base/lines.h"
#include "base/number.h"

#define LONGEST_LINE (64 * MIB)

bool window_open(struct window *window, const struct input_part *part, struct buffer *text,
		 struct error *error)
{
	/* One byte early, to see whether a line begins at the cut. */
	const uint64_t offset = part->start > 0 ? part->start - 1 : 0;

	text->size = 0;
	*window = (struct window){
		.part = *part,
		.decoder = decoder_open(&part->place, offset, error),
		.text = text,
		.offset = offset,
		.started = part->start == 0,
	};
	return window->decoder != NULL;
}

/* A file with carriage returns, and no newline in all of its first read, has those for line ends.
 */
static void mend_line_ends(struct window *window, size_t from)
{
	const struct span fresh = span_after(buffer_span(window->text), from);

	if (window->line_end == LINE_END_UNKNOWN && span_find(fresh, SPAN("\n")))
		window->line_end = LINE_END_NEWLINE;
	else if (window->line_end == LINE_END_UNKNOWN && span_find(span_trim(fresh), SPAN("\r")))
		window->line_end = LINE_END_RETURN;
	window->has_returns |= window->line_end == LINE_END_RETURN;
	if (window->line_end == LINE_END_RETURN)
		lines_replace_lone_returns(window->text->data + from, fresh.size);
}

static bool begins_record(struct span text)
{
	size_t size = 0;

	while (size < text.size && text.data[size] >= 'A' && text.data[size] <= 'Z')
		size++;
	return size >= 2 ? span_starts_with(span_after(text, size), SPAN(":"))
			 : span_starts_with(text, END_OF_RECORD);
}

/* In other files, such as one that cat made of both kinds, a carriage return ends a line if a
 * record follows it. Otherwise it is a part of a comment or a name. */
static void mend_mixed_line_ends(struct window *window)
{
	char *const text = window->text->data;
	char *const end = text + window->used;

	for (char *at = text; (at = memchr(at, '\r', (size_t)(end - at))); at++) {
		window->has_returns = true;
		if (begins_record((struct span){ at + 1, (size_t)(end - at - 1) }))
			*at = '\n';
	}
}

static bool next_lines(struct window *window, struct span *lines, struct error *error)
{
	struct buffer *const text = window->text;
	const char *newline = NULL;

	if (window->used > 0)
		memmove(text->data, text->data + window->used, text->size - window->used);
	text->size -= window->used;
	window->offset += window->used;
	while (!newline && !window->at_end_of_file) {
		const size_t before = text->size;

		if (before > LONGEST_LINE)
			return fail_as(error, ERROR_CORRUPT,
				       "not a tracefile: a line is longer than 64 MiB");
		if (!decoder_read(window->decoder, text, &window->at_end_of_file, error))
			return false;
		mend_line_ends(window, before);
		newline = memrchr(buffer_string(text) + before, '\n', text->size - before);
	}
	window->used = newline ? (size_t)(newline + 1 - text->data) : text->size;
	window->finished = !newline;
	*lines = (struct span){ buffer_string(text), window->used };
	if (window->used > 0)
		mend_mixed_line_ends(window);
	return true;
}

/* Just after the first end_of_record in `lines` that begins a line at or after the offset `cut`.
 * NULL if there is none. */
static const char *find_border(const struct window *window, struct span lines, uint64_t cut)
{
	if (cut >= window->offset + lines.size)
		return NULL;
	while (lines.size > 0) {
		const struct span line = span_cut(&lines, '\n');

		if (window->offset + (uint64_t)(line.data - window->text->data) >= cut &&
		    span_starts_with(line, END_OF_RECORD))
			return line.data + END_OF_RECORD.size;
	}
	return NULL;
}

bool window_next(struct window *window, struct span *lines, struct error *error)
{
	for (*lines = SPAN(""); lines->size == 0 && !window->finished;) {
		struct span all;

		if (!next_lines(window, &all, error))
			return false;

		const char *const start =
			window->started ? all.data : find_border(window, all, window->part.start);
		const char *const end = find_border(window, all, window->part.end);

		if (start && !window->started)
			window->real_start = window->offset + (uint64_t)(start - all.data);
		window->started = start != NULL;
		if (start)
			*lines = (struct span){ start, (size_t)((end ? end : all.data + all.size) -
								start) };
		/* A part in which no section ends is empty: the one before it reads on. */
		window->finished |=
			end || (!start && window->offset + all.size >= window->part.end);
	}
	return true;
}

void window_close(struct window *window)
{
	decoder_close(window->decoder);
	window->decoder = NULL;
}
