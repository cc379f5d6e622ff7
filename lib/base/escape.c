#include "base/escape.h"

static bool is_control(char c)
{
	return (unsigned char)c < ' ' || c == 0x7f;
}

/* The size of the character that `text` begins with. 0 if it is not valid UTF-8, or is one of the
 * two that XML forbids. */
static size_t character_size(struct span text)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char first = (unsigned char)text.data[0];

	if (first < 0x80)
		return 1;

	const size_t size = (size_t)__builtin_clz(~((uint32_t)first << 24));
	uint32_t code = first & (0x7fU >> size);

	if (size < 2 || size > 4 || size > text.size)
		return 0;
	for (size_t i = 1; i < size; i++) {
		if ((text.data[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text.data[i] & 0x3fU);
	}
	if (code < least[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ||
	    code == 0xfffe || code == 0xffff)
		return 0;
	return size;
}

struct format {
	/* Appends an ASCII character, or returns false if the format has no way to hold it. */
	bool (*add)(char c, struct buffer *out);
	const char *backslash;
};

static void escape(struct span text, const struct format *format, struct buffer *out)
{
	while (text.size > 0) {
		const size_t size = character_size(text);

		if (size > 1)
			buffer_add(out, span_first(text, size));
		else if (size == 0 || !format->add(text.data[0], out))
			buffer_printf(out, "%sx%02x", format->backslash,
				      (unsigned char)text.data[0]);
		text = span_after(text, size ? size : 1);
	}
}

void escape_for_terminal(struct span text, struct buffer *out)
{
	for (size_t i = 0; i < text.size; i++)
		buffer_add_char(out, (char)(is_control(text.data[i]) ? '?' : text.data[i]));
}

static bool add_plain(char c, struct buffer *out)
{
	if (!is_control(c))
		buffer_add_char(out, c);
	return !is_control(c);
}

void escape_for_unicode(struct span text, struct buffer *out)
{
	escape(text, &(struct format){ add_plain, "\\" }, out);
}

static bool add_xml(char c, struct buffer *out)
{
	if (c == '<' || c == '>' || c == '&' || c == '"')
		buffer_add(out, span_of(c == '<'   ? "&lt;"
					: c == '>' ? "&gt;"
					: c == '&' ? "&amp;"
						   : "&quot;"));
	else if (c == '\t' || c == '\n' || c == '\r')
		buffer_printf(out, "&#%d;", c);
	else
		return add_plain(c, out);
	return true;
}

void escape_for_xml(struct span text, struct buffer *out)
{
	escape(text, &(struct format){ add_xml, "\\" }, out);
}

static bool add_json(char c, struct buffer *out)
{
	if (c == '"' || c == '\\')
		buffer_add_char(out, '\\');
	if (is_control(c) || c == '<')
		buffer_printf(out, "\\u%04x", (unsigned)c);
	else
		buffer_add_char(out, c);
	return true;
}

void escape_for_json(struct span text, struct buffer *out)
{
	buffer_add_char(out, '"');
	escape(text, &(struct format){ add_json, "\\\\" }, out);
	buffer_add_char(out, '"');
}

static bool add_csv(char c, struct buffer *out)
{
	if (c == '"')
		buffer_add_char(out, c);
	return add_plain(c, out);
}

void escape_for_csv(struct span text, struct buffer *out)
{
	const struct span trimmed = span_trim(text);
	const bool is_formula = trimmed.size > 0 && strchr("=+-@", trimmed.data[0]);
	const bool needs_quotes = span_find(text, SPAN(",")) || span_find(text, SPAN("\"")) ||
				  span_find(text, SPAN(";"));

	if (needs_quotes)
		buffer_add_char(out, '"');
	if (is_formula)
		buffer_add_char(out, '\'');
	escape(text, &(struct format){ add_csv, "\\" }, out);
	if (needs_quotes)
		buffer_add_char(out, '"');
}

/* `@` and `#` would mention people and link issues. */
static bool add_markdown(char c, struct buffer *out)
{
	if (c == '<' || c == '>' || c == '&')
		return add_xml(c, out);
	if (c && strchr("\\`*_[]|~$!@#", c))
		buffer_add_char(out, '\\');
	return add_plain(c, out);
}

void escape_for_markdown(struct span text, struct buffer *out)
{
	escape(text, &(struct format){ add_markdown, "\\\\" }, out);
}
