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

	code->tag = 0;
	while (!code->tag && lexer_next_notable(&code->lexer, &token))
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

/* Takes the first `size` bytes off *line, and appends them as text. */
static void add_text(const struct code *code, struct span *line, size_t size, struct buffer *out)
{
	const struct span text = span_first(*line, size);

	*line = span_after(*line, text.size);
	escape_for_listing(text, code->lexer.end, out);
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
			add_text(code, &line, (size_t)(code->marked.data - line.data), out);
		if (end > line.data) {
			buffer_add_object(out, open);
			add_text(code, &line, (size_t)(end - line.data), out);
			buffer_add_object(out, close);
		}
		if (end <= line.data)
			find_marked(code);
	}
	add_text(code, &line, line.size, out);
}
