#include "cxx/text.h"

#include "base/buffer.h"
#include "base/lines.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"

uint32_t text_line_count(struct source_text *text)
{
	if (text->starts)
		return text->line_count;

	struct lines lines = lines_of(text->bytes);
	struct buffer starts = { 0 };
	struct span line;

	do
		buffer_add_object(&starts,
				  (uint32_t){ (uint32_t)(text->bytes.size - lines.rest.size) });
	while (lines_next(&lines, &line));
	text->line_count = lines.number;
	text->starts = memcpy(arena_alloc(text->arena, starts.size), starts.data, starts.size);
	buffer_free(&starts);
	return text->line_count;
}

static struct span line_in(struct source_text *text, const char *bytes, uint32_t number)
{
	if (number == 0 || number > text_line_count(text))
		return SPAN("");

	struct span line = { bytes + text->starts[number - 1],
			     text->starts[number] - text->starts[number - 1] };

	line.size -= span_ends_with(line, SPAN("\n"));
	line.size -= span_ends_with(line, SPAN("\r"));
	return line;
}

struct span text_line(struct source_text *text, uint32_t number)
{
	return line_in(text, text->bytes.data, number);
}

uint32_t text_line_at(struct source_text *text, uint32_t offset)
{
	uint32_t low = 0;

	for (uint32_t high = text_line_count(text); low < high;) {
		const uint32_t middle = low + (high - low) / 2;

		if (text->starts[middle] <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Keeps the line breaks. */
static void fill(char *code, struct span part, char filler)
{
	for (size_t i = 0; i < part.size; i++)
		if (part.data[i] != '\n' && part.data[i] != '\r')
			code[i] = filler;
}

/* What stands between the quotes of a literal. */
static struct span contents_of(struct span literal)
{
	while (is_word_character(literal.data[0]))
		literal = span_after(literal, 1);
	literal.size -= literal.size > 1 && literal.data[literal.size - 1] == literal.data[0];
	return span_after(literal, 1);
}

static const char *mask(struct span bytes, struct arena *arena)
{
	char *const code = (char *)arena_copy(arena, bytes).data;
	struct lexer lexer = lexer_start(bytes);

	if (span_starts_with(bytes, BYTE_ORDER_MARK))
		fill(code, BYTE_ORDER_MARK, ' ');
	for (struct token token; lexer_next_notable(&lexer, &token);) {
		if (token.kind == TOKEN_COMMENT) {
			fill(code + (token.text.data - bytes.data), token.text, ' ');
		} else if (token.kind == TOKEN_STRING || token.kind == TOKEN_CHARACTER) {
			const struct span contents = contents_of(token.text);

			fill(code + (contents.data - bytes.data), contents, '_');
		}
	}
	for (char *at = code; (at = memchr(at, '\f', (size_t)(code + bytes.size - at)));)
		*at = ' ';
	return code;
}

struct span text_code(struct source_text *text, uint32_t number)
{
	if (!text->code)
		text->code = mask(text->bytes, text->arena);
	return span_trim(line_in(text, text->code, number));
}

struct span text_lines(struct source_text *text, uint32_t first, uint32_t last)
{
	text_line_count(text);
	return span_after(span_first(text->bytes, text->starts[last]), text->starts[first - 1]);
}

const struct outline *text_outline(struct source_text *text)
{
	if (!text->outline) {
		struct outline *const outline = arena_array(text->arena, struct outline, 1);

		*outline = outline_read(text->bytes, text->arena);
		text->outline = outline;
	}
	return text->outline;
}
