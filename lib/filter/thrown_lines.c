/* The lines that only an exception reaches are of two kinds: those of a handler, which the
 * programmer wrote and a test can run, and those where the compiler destroys objects on the way
 * out. The flow graph does not tell them apart, but the text does. Where it cannot, a line stays.
 */
#include "cxx/lexer.h"
#include "filter/steps.h"
#include "model/coverage.h"

/* What matters here of the code on one line. */
struct line_shape {
	bool has_word;
	bool has_semicolon;
	bool begins_statement; /* or may: it is not taken to continue the line before */
	bool ends_statement;   /* likewise */
};

static struct line_shape shape_of(struct source_text *text, uint32_t line)
{
	struct lexer lexer = lexer_start(text_line(text, line));
	struct line_shape shape = { 0 };
	size_t count = 0;
	bool has_catch = false;
	bool closes_block = false; /* as opposed to an initialiser or a lambda */

	for (struct token token; lexer_next(&lexer, &token);) {
		if (token.kind == TOKEN_COMMENT)
			continue;
		if (count == 0) {
			closes_block = token_among(token.text, "}");
			shape.begins_statement = is_in_capitals(token.text);
		} else if (count == 1 && token_among(token.text, "; , )")) {
			closes_block = false;
		}
		has_catch |= token_among(token.text, "catch __catch");
		shape.has_semicolon |= token_among(token.text, ";");
		shape.has_word |= token.kind != TOKEN_PUNCTUATOR;
		count++;
	}
	shape.begins_statement |= has_catch || closes_block;
	shape.ends_statement = has_catch || closes_block || shape.has_semicolon;
	return shape;
}

struct judge {
	struct source_text *text;
	struct source ordinary; /* has the lines that ordinary flow reaches */

	/* The statement that was looked at last */
	uint32_t first;
	uint32_t last;
	bool is_reached;
};

/* Whether the code of `line` surely goes on in the next line, with no handler in between. */
static bool is_continued(struct source_text *text, uint32_t line)
{
	return !shape_of(text, line).ends_statement && !shape_of(text, line + 1).begins_statement;
}

static void find_statement(struct judge *judge, uint32_t line)
{
	const struct source *const ordinary = &judge->ordinary;

	for (judge->first = line; judge->first > 1 && is_continued(judge->text, judge->first - 1);)
		judge->first--;
	for (judge->last = line;
	     judge->last < judge->text->line_count && is_continued(judge->text, judge->last);)
		judge->last++;
	judge->is_reached = false;
	for (size_t i = source_find_line(ordinary, judge->first);
	     i < ordinary->line_count && ordinary->lines[i].number <= judge->last; i++) {
		const struct line_shape shape = shape_of(judge->text, ordinary->lines[i].number);

		judge->is_reached |= shape.has_word || shape.has_semicolon;
	}
}

/* Whether the line holds only punctuation, or is a part of a statement that ordinary flow reaches
 * on another line. Not if another instance or object has ordinary code on this very line. */
static bool is_clean_up(struct judge *judge, uint32_t line)
{
	const struct source *const ordinary = &judge->ordinary;
	const size_t index = source_find_line(ordinary, line);

	if (!judge->text || line > text_line_count(judge->text) ||
	    (index < ordinary->line_count && ordinary->lines[index].number == line))
		return false;
	if (!shape_of(judge->text, line).has_word)
		return true;
	if (line < judge->first || line > judge->last)
		find_statement(judge, line);
	return judge->is_reached;
}

void filter_thrown_lines(const struct filtering *filtering)
{
	const struct source_group *const group = filtering->group;
	struct judge judge = { 0 };

	for (struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		if (source->thrown_count == 0)
			continue;
		if (filtering->text && !judge.text)
			judge = (struct judge){ filtering->text, .ordinary = group_sum(group) };

		struct coverage *const lines = coverage_new(group->arena, &source->key);

		for (size_t i = 0; i < source->line_count; i++)
			coverage_add_line(lines, source->lines[i].number, source->lines[i].count);
		for (size_t i = 0; i < source->thrown_count; i++)
			if (!is_clean_up(&judge, source->thrown_lines[i].number))
				coverage_add_line(lines, source->thrown_lines[i].number,
						  source->thrown_lines[i].count);
		source->thrown_count = 0;

		const struct source restored = coverage_to_source(lines);

		source->lines = restored.lines;
		source->line_count = restored.line_count;
	}
}
