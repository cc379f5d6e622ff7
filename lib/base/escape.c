#include "base/escape.h"

#include <endian.h>
#include <limits.h>

#include "base/number.h"

struct character {
	uint32_t code;
	size_t size; /* 0 if the bytes are not valid UTF-8, or are one of the two that XML forbids
		      */
};

static struct character first_character(struct span text)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char first = (unsigned char)text.data[0];
	const struct character invalid = { first, 0 };

	if (first < 0x80)
		return (struct character){ first, 1 };

	const size_t size = (size_t)__builtin_clz(~((uint32_t)first << 24));
	uint32_t code = first & (0x7fU >> size);

	if (size < 2 || size > 4 || size > text.size)
		return invalid;
	for (size_t i = 1; i < size; i++) {
		if ((text.data[i] & 0xc0) != 0x80)
			return invalid;
		code = code << 6 | ((uint8_t)text.data[i] & 0x3fU);
	}
	if (code < least[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ||
	    code == 0xfffe || code == 0xffff)
		return invalid;
	return (struct character){ code, size };
}

/* C0, DEL and C1, and the characters that end a line or reverse the text after them. */
static bool is_control(uint32_t code)
{
	return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

static void spell_out(struct span bytes, const char *backslash, struct buffer *out)
{
	for (size_t i = 0; i < bytes.size; i++)
		buffer_printf(out, "%sx%02x", backslash, (unsigned char)bytes.data[i]);
}

/* Whether the last line of `out` could be all white space, of which Unicode has many kinds. */
static bool is_at_line_start(const struct buffer *out)
{
	for (size_t i = out->size; i-- > 0 && out->data[i] != '\n';)
		if (out->data[i] > ' ' && out->data[i] < 0x7f)
			return false;
	return true;
}

/* Whether appending `text` would begin a command to a CI service that reads the log. GitHub takes
 * `::` at the start of a line, and the forms with `##` count anywhere. */
static bool begins_command(const struct buffer *out, struct span text)
{
	const struct span before = buffer_span(out);

	if (text.data[0] == '[')
		return span_ends_with(before, SPAN("##")) ||
		       span_ends_with(before, SPAN("##vso")) ||
		       span_ends_with(before, SPAN("##teamcity"));
	return span_starts_with(text, SPAN("::")) && is_at_line_start(out);
}

/* Moves what no log could take amiss from *text to `out`. Returns whether more is left. */
static bool add_plain_start(struct span *text, struct buffer *out)
{
	size_t size = 0;

	while (size < text->size && text->data[size] >= ' ' && text->data[size] <= '~' &&
	       text->data[size] != ':' && text->data[size] != '[')
		size++;
	buffer_add(out, span_first(*text, size));
	*text = span_after(*text, size);
	return text->size > 0;
}

/* A byte that is not UTF-8 is taken for Latin-1, as a terminal that can show it would take it. */
static void escape_for_log(struct span text, bool spells_out, struct buffer *out)
{
	while (add_plain_start(&text, out)) {
		const struct character character = first_character(text);
		const struct span bytes = span_first(text, character.size ? character.size : 1);

		if (begins_command(out, text))
			buffer_add_char(out, '\\');
		if (!is_control(character.code))
			buffer_add(out, bytes);
		else if (spells_out)
			spell_out(bytes, "\\", out);
		else
			buffer_add_char(out, '?');
		text = span_after(text, bytes.size);
	}
}

void escape_for_terminal(struct span text, struct buffer *out)
{
	escape_for_log(text, false, out);
}

void escape_for_message(struct span text, struct buffer *out)
{
	escape_for_log(text, true, out);
}

struct format {
	/* Appends an ASCII or control character, or returns false if the format cannot hold it. */
	bool (*add)(uint32_t code, struct buffer *out);
	const char *backslash;
};

static void escape(struct span text, const struct format *format, struct buffer *out)
{
	while (text.size > 0) {
		const struct character character = first_character(text);
		const struct span bytes = span_first(text, character.size ? character.size : 1);

		if (character.size > 1 && !is_control(character.code))
			buffer_add(out, bytes);
		else if (character.size == 0 || !format->add(character.code, out))
			spell_out(bytes, format->backslash, out);
		text = span_after(text, bytes.size);
	}
}

static bool add_plain(uint32_t code, struct buffer *out)
{
	if (!is_control(code))
		buffer_add_char(out, (char)code);
	return !is_control(code);
}

void escape_for_unicode(struct span text, struct buffer *out)
{
	escape(text, &(struct format){ add_plain, "\\" }, out);
}

/* A workbook's reader decodes _x0041_ to a character, and so _x005F_ to an underscore. */
void escape_for_workbook(struct span text, struct buffer *out)
{
	for (const char *at; (at = span_find(text, SPAN("_x")));) {
		escape_for_unicode(span_first(text, (size_t)(at - text.data) + 1), out);
		text = span_after(text, (size_t)(at - text.data) + 1);
		if (text.size >= sizeof("x0041") && text.data[sizeof("x0041") - 1] == '_')
			buffer_add(out, SPAN("x005F_"));
	}
	escape_for_unicode(text, out);
}

static bool add_xml(uint32_t code, struct buffer *out)
{
	if (code == '<' || code == '>' || code == '&' || code == '"')
		buffer_add(out, code == '<'   ? SPAN("&lt;")
				: code == '>' ? SPAN("&gt;")
				: code == '&' ? SPAN("&amp;")
					      : SPAN("&quot;"));
	else if (code == '\t' || code == '\n' || code == '\r' || code >= 0x80)
		buffer_printf(out, "&#%u;", (unsigned)code);
	else
		return add_plain(code, out);
	return true;
}

/* The compiler turns this into the processor's vectors, or into plain words if it has none. */
typedef int8_t byte_vector __attribute__((vector_size(16)));

/* Counts the leading bytes that need no escape: printable ASCII that is not markup, and tabs
 * outside an attribute. */
static ALWAYS_INLINE size_t count_inert(const byte_vector *vector, bool is_attribute)
{
	const byte_vector bytes = *vector;
	byte_vector stops = (bytes < ' ') | (bytes == 0x7f) | (bytes == '<') | (bytes == '&');
	uint64_t halves[2];

	if (is_attribute)
		stops |= (bytes == '>') | (bytes == '"');
	else
		stops &= bytes != '\t';
	memcpy(halves, &stops, sizeof(halves));
	if ((halves[0] | halves[1]) == 0)
		return sizeof(bytes);
	return (size_t)(halves[0] ? __builtin_ctzll(le64toh(halves[0]))
				  : 64 + __builtin_ctzll(le64toh(halves[1]))) /
	       CHAR_BIT;
}

/* Takes such bytes off *text and appends them. Pages are mostly made of them. `room` bytes may be
 * read. */
static ALWAYS_INLINE void copy_inert(struct span *text, size_t room, bool is_attribute,
				     struct buffer *out)
{
	char *const to = buffer_reserve(out, text->size + sizeof(byte_vector));
	size_t size = 0;

	for (size_t count = sizeof(byte_vector); count == sizeof(byte_vector) && size < text->size;
	     size += count) {
		byte_vector bytes = { 0 };

		if (room - size >= sizeof(bytes))
			memcpy(&bytes, text->data + size, sizeof(bytes));
		else
			memcpy(&bytes, text->data + size, room - size);
		memcpy(to + size, &bytes, sizeof(bytes));
		count = count_inert(&bytes, is_attribute);
	}
	size = smaller_of(size, text->size);
	out->size += size;
	*text = span_after(*text, size);
}

/* Takes one character off *text. */
static inline void escape_first_for_xml(struct span *text, struct buffer *out)
{
	const struct span first = span_first(*text, larger_of(first_character(*text).size, 1));

	if (first.data[0] == '<' || first.data[0] == '>')
		add_xml((uint32_t)first.data[0], out);
	else
		escape(first, &(struct format){ add_xml, "\\" }, out);
	*text = span_after(*text, first.size);
}

void escape_for_xml(struct span text, struct buffer *out)
{
	for (copy_inert(&text, text.size, true, out); text.size > 0;
	     copy_inert(&text, text.size, true, out))
		escape_first_for_xml(&text, out);
}

void escape_for_listing(struct span text, const char *readable_end, struct buffer *out)
{
	while (text.size > 0) {
		copy_inert(&text, (size_t)(readable_end - text.data), false, out);
		if (text.size > 0 && !span_skip(&text, SPAN("\f"))) /* GNU code has page breaks */
			escape_first_for_xml(&text, out);
	}
}

static bool add_json(uint32_t code, struct buffer *out)
{
	if (code == '"' || code == '\\')
		buffer_add_char(out, '\\');
	if (is_control(code) || code == '<')
		buffer_printf(out, "\\u%04x", (unsigned)code);
	else
		buffer_add_char(out, (char)code);
	return true;
}

void escape_for_json(struct span text, struct buffer *out)
{
	buffer_add_char(out, '"');
	escape(text, &(struct format){ add_json, "\\\\" }, out);
	buffer_add_char(out, '"');
}

static bool add_csv(uint32_t code, struct buffer *out)
{
	if (code == '"')
		buffer_add_char(out, (char)code);
	return add_plain(code, out);
}

void escape_for_csv(struct span text, struct buffer *out)
{
	const struct span trimmed = span_trim(text);
	const bool is_formula = trimmed.size > 0 && strchr("=+-@", trimmed.data[0]);
	const bool needs_quotes = span_find(text, SPAN(",")) || span_find(text, SPAN("\"")) ||
				  span_find(text, SPAN(";"));

	if (needs_quotes)
		buffer_add_char(out, '"');
	if (is_formula || span_starts_with(trimmed, SPAN("::")))
		buffer_add_char(out, '\'');
	escape(text, &(struct format){ add_csv, "\\" }, out);
	if (needs_quotes)
		buffer_add_char(out, '"');
}

/* `@` and `#` would mention people and link issues. */
static bool add_markdown(uint32_t code, struct buffer *out)
{
	if (code == '<' || code == '>' || code == '&')
		return add_xml(code, out);
	if (!is_control(code) && strchr("\\`*_[]|~$!@#", (int)code))
		buffer_add_char(out, '\\');
	return add_plain(code, out);
}

void escape_for_markdown(struct span text, struct buffer *out)
{
	escape(text, &(struct format){ add_markdown, "\\\\" }, out);
}

void escape_for_url(struct span path, struct buffer *out)
{
	for (size_t i = 0; i < path.size; i++) {
		const char c = path.data[i];

		if (is_word_character(c) || c == '/' || c == '.' || c == '-' || c == '~')
			buffer_add_char(out, c);
		else
			buffer_printf(out, "%%%02X", (unsigned char)c);
	}
}
