#include "cxx/text.h"

#include "base/buffer.h"
#include "base/lines.h"

enum { LONGEST_RAW_DELIMITER = 16 };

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

/* How far it is to the end of the first `closer`, or else of `text`. */
static size_t size_through(struct span text, struct span closer)
{
	const char *const found = span_find(text, closer);

	return found ? (size_t)(found - text.data) + closer.size : text.size;
}

/* How far it is to `closer` or to the end of the line, where a backslash escapes either. */
static size_t size_until(struct span text, char closer)
{
	size_t size = 0;

	for (; size < text.size && text.data[size] != closer && text.data[size] != '\n'; size++)
		if (text.data[size] == '\\' && size + 1 < text.size)
			size += span_starts_with(span_after(text, size + 1), SPAN("\r\n")) ? 2 : 1;
	return size;
}

/* `text` follows the opening quote of R"tag(...)tag". Gives the size up to the closing one. */
static size_t raw_string_size(struct span text)
{
	char closer[LONGEST_RAW_DELIMITER + 2] = ")";
	struct span rest = span_first(text, LONGEST_RAW_DELIMITER);
	const struct span tag = span_cut(&rest, '(');

	if (tag.size > 0)
		memcpy(closer + 1, tag.data, tag.size);
	closer[tag.size + 1] = '"';

	const size_t size = size_through(text, (struct span){ closer, tag.size + 2 });

	return size > 0 ? size - 1 : 0;
}

static void fill(char *code, size_t size, char filler)
{
	for (size_t i = 0; i < size; i++)
		if (code[i] != '\n')
			code[i] = filler;
}

/* Masks what begins at `rest`, a comment, a literal or anything else, and gives its size. `word` is
 * the word just before. */
static size_t mask_one(char *code, struct span rest, struct span word)
{
	const char first = rest.data[0];
	size_t size = 1;

	if (span_starts_with(rest, SPAN("//"))) {
		/* A final backslash would continue it, but few mean that. */
		size = span_cut(&rest, '\n').size;
		fill(code, size, ' ');
	} else if (span_starts_with(rest, SPAN("/*"))) {
		size = 2 + size_through(span_after(rest, 2), SPAN("*/"));
		fill(code, size, ' ');
	} else if (first == '\'' && word.size > 0 && is_digit(word.data[0])) {
		*code = '0'; /* as in 1'000 */
	} else if (first == '"' || first == '\'') {
		const bool is_raw = first == '"' && token_among(word, "R u8R uR UR LR");

		rest = span_after(rest, 1);
		size = is_raw ? raw_string_size(rest) : size_until(rest, first);
		fill(code + 1, size, '_');
		size += size < rest.size ? 2 : 1;
	}
	return size;
}

static const char *mask(struct span bytes, struct arena *arena)
{
	char *const code = (char *)arena_copy(arena, bytes).data;
	size_t word = 0;

	lines_replace_lone_returns(code, bytes.size);
	bytes.data = code; /* each part is read before it is masked */
	if (span_starts_with(bytes, BYTE_ORDER_MARK))
		fill(code, BYTE_ORDER_MARK.size, ' ');
	for (size_t at = 0; at < bytes.size;) {
		const size_t start = at;

		if (code[at] == '/' || code[at] == '"' || code[at] == '\'')
			at += mask_one(code + at, span_after(bytes, at),
				       (struct span){ code + word, at - word });
		else if (code[at++] == '\f')
			code[start] = ' ';
		if (!is_word_character(code[start]))
			word = at;
	}
	return code;
}

struct span text_code(struct source_text *text, uint32_t number)
{
	if (!text->code)
		text->code = mask(text->bytes, text->arena);
	return span_trim(line_in(text, text->code, number));
}

struct span code_token(struct span *code)
{
	size_t size = 1;

	while (code->size > 0 && is_blank(code->data[0]))
		*code = span_after(*code, 1);
	if (code->size == 0)
		return *code;

	const char *const at = code->data;

	if (at[0] == '"' || at[0] == '\'') {
		size = 1 + size_through(span_after(*code, 1), span_first(*code, 1));
	} else if (is_word_character(at[0])) {
		while (size < code->size &&
		       (is_word_character(at[size]) || (is_digit(at[0]) && at[size] == '.')))
			size++;
	} else if (code->size > 1 && strchr("-:<&|=!", at[0]) &&
		   token_among(span_first(*code, 2), "-> :: << && || == !=")) {
		size = 2;
	}
	*code = span_after(*code, size);
	return (struct span){ at, size };
}

bool token_among(struct span token, const char *words)
{
	for (const char *word = words; token.size > 0 && *word; word += *word == ' ') {
		const char *const start = word;

		while (*word && *word != ' ')
			word++;
		if (*start == token.data[0] &&
		    span_equal((struct span){ start, (size_t)(word - start) }, token))
			return true;
	}
	return false;
}

bool is_in_capitals(struct span token)
{
	for (size_t i = 0; i < token.size; i++)
		if (token.data[i] >= 'a' && token.data[i] <= 'z')
			return false;
	return token.size > 1 && is_identifier(token);
}
