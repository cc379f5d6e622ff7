#include "report/html/code.h"

#include "base/escape.h"

/* The stylesheet colours these. They are short, because a report has millions of them. */
enum { TAG_KEYWORD = 'b', TAG_COMMENT = 'i', TAG_LITERAL = 'a', TAG_DIRECTIVE = 'u' };

static char tag_of(const struct token *token)
{
	switch (token->kind) {
	case TOKEN_WORD:
		return keyword_class_of(token->text) == KEYWORD_NONE ? 0 : TAG_KEYWORD;
	case TOKEN_NUMBER:
	case TOKEN_STRING:
	case TOKEN_CHARACTER:
		return TAG_LITERAL;
	case TOKEN_COMMENT:
		return TAG_COMMENT;
	case TOKEN_DIRECTIVE:
		return TAG_DIRECTIVE;
	case TOKEN_PUNCTUATOR:
		break;
	}
	return 0;
}

static void find_marked(struct code *code)
{
	struct token token = { 0 };

	for (code->tag = 0; !code->tag && lexer_next(&code->lexer, &token);)
		code->tag = tag_of(&token);
	code->marked = token.text;
}

struct code code_start(struct span text, bool is_c)
{
	struct code code = { .lexer = lexer_start(text) };

	span_skip(&text, BYTE_ORDER_MARK);
	code.lines = lines_of(text);
	if (is_c)
		find_marked(&code);
	return code;
}

static bool is_plain(char c)
{
	return (c >= ' ' && c != '<' && c != '&' && c != 0x7f && (unsigned char)c < 0x80) ||
	       c == '\t';
}

/* Takes the first `size` bytes off *line, and appends them as text. */
static void add_text(struct span *line, size_t size, struct buffer *out)
{
	struct span text = span_first(*line, size);

	*line = span_after(*line, text.size);
	while (text.size > 0) {
		char *const to = buffer_reserve(out, text.size);
		size_t count = 0;

		for (; count < text.size && is_plain(text.data[count]); count++)
			to[count] = text.data[count];
		out->size += count;
		text = span_after(text, count);
		if (text.size == 0 || span_skip(&text, SPAN("\f"))) /* GNU code has page breaks */
			continue;

		const bool is_ascii = (unsigned char)text.data[0] < 0x80;

		for (count = 1; !is_ascii && count < text.size && text.data[count] & 0x80;)
			count++;
		escape_for_xml(span_first(text, count), out);
		text = span_after(text, count);
	}
}

void code_add_line(struct code *code, struct buffer *out)
{
	struct span line = SPAN("");

	lines_next(&code->lines, &line);
	while (code->tag && line.size > 0 && code->marked.data < line.data + line.size) {
		const char *const end = code->marked.data + code->marked.size;
		const char open[] = { '<', code->tag, '>' };
		const char close[] = { '<', '/', code->tag, '>' };

		if (code->marked.data > line.data)
			add_text(&line, (size_t)(code->marked.data - line.data), out);
		if (end > line.data) {
			buffer_add_object(out, open);
			add_text(&line, (size_t)(end - line.data), out);
			buffer_add_object(out, close);
		}
		if (end <= line.data)
			find_marked(code);
	}
	add_text(&line, line.size, out);
}
