/* The part of --source-level that needs the text, or does without it.
 *
 * The reader of units has left out the branches of calls that may throw, given the kind
 * BRANCH_EXCEPTION to those that it takes for clean-up, and set apart the lines that only an
 * exception reaches. Where the text does not show what those are, they stay. */
#include "cxx/outline.h"
#include "filter/steps.h"
#include "model/coverage.h"
#include <assert.h>

/* `outline` is NULL if there is no text to go by. */
static uint8_t signs_on(const struct outline *outline, uint32_t line)
{
	return outline && line <= outline->line_count ? outline->lines[line].signs : SIGN_UNKNOWN;
}

/* Only GCC marks exceptions. With another compiler, any call would keep the branches of one. */
static bool may_have_condition(const struct outline *outline, const struct branch_block *block)
{
	const uint8_t signs = signs_on(outline, block->line);

	return signs & (SIGN_CONDITION | SIGN_UNKNOWN) || branch_block_is_from_regions(block) ||
	       (block->compiler == BY_GCC && signs & SIGN_CALL && !(signs & SIGN_HIDDEN));
}

/* What is left of each block is added up again, as instances may now agree. */
static void drop_clean_ups(struct source *source, const struct outline *outline,
			   struct arena *arena)
{
	const struct block_list *const blocks = &source->blocks[BLOCK_BRANCHES];
	struct coverage *const left = coverage_new(arena, &source->key);

	for (size_t i = 0; i < blocks->count; i++) {
		struct branch_block block = blocks->items[i];
		/* A handler that shares a line with its `try` cannot be told from the clean-up
		 * there. */
		const bool keeps_all = signs_on(outline, block.line) & SIGN_CATCH;
		uint32_t kept = 0;

		for (uint32_t k = 0; k < block.count; k++) {
			if (block.branches[k].kind == BRANCH_EXCEPTION && !keeps_all)
				continue;
			block.branches[kept] = block.branches[k];
			if (block.branches[kept].kind == BRANCH_EXCEPTION)
				block.branches[kept].kind = BRANCH_PLAIN;
			kept++;
		}
		block.count = kept;
		if (kept > 0)
			coverage_add_block(left, &block);
	}
	source->blocks[BLOCK_BRANCHES] = coverage_to_source(left).blocks[BLOCK_BRANCHES];
}

static void drop_unconditional(struct block_list *blocks, const struct outline *outline)
{
	size_t kept = 0;

	for (size_t i = 0; i < blocks->count; i++)
		if (may_have_condition(outline, &blocks->items[i]))
			blocks->items[kept++] = blocks->items[i];
	blocks->count = kept;
}

void filter_to_source_level(const struct filtering *filtering)
{
	const struct source_group *const group = filtering->group;

	for (struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		if (!source->blocks[BLOCK_BRANCHES].count &&
		    !source->blocks[BLOCK_CONDITIONS].count)
			continue;

		const struct outline *const outline =
			filtering->text && !filtering->language.is_plain_c
				? text_outline(filtering->text)
				: NULL;

		drop_clean_ups(source, outline, group->arena);
		for (enum block_type type = 0; type < BLOCK_TYPES; type++)
			drop_unconditional(&source->blocks[type], outline);
	}
}

/* The lines that only an exception reaches are of two kinds: those of a handler, which the
 * programmer wrote and a test can run, and those where the compiler destroys objects on the way
 * out. The flow graph does not tell them apart, but the text does. */
struct thrown_judge {
	struct source_text *text;
	struct source ordinary; /* has the lines that ordinary flow reaches */

	/* Few functions have such lines, so only the one at hand is outlined. */
	struct span outlined;
	struct outline outline;
	uint32_t before; /* the number of lines before that outline's first */

	/* The statement that was looked at last */
	const struct outline_statement *statement;
	bool is_reached;
};

/* Outlines the outermost function that holds `line`, or all the text if the data shows none. */
static void outline_around(struct thrown_judge *judge, uint32_t line)
{
	const struct source *const ordinary = &judge->ordinary;
	uint32_t first = 1;
	uint32_t last = text_line_count(judge->text);

	for (const struct function *function = ordinary->functions;
	     function < ordinary->functions + ordinary->function_count &&
	     function->start_line <= line;
	     function++) {
		if (function->end_line >= line && function->end_line <= last) {
			first = function->start_line;
			last = function->end_line;
			break;
		}
	}
	judge->before = first - 1;
	judge->outlined = text_lines(judge->text, first, last);
	judge->outline = outline_read(judge->outlined, judge->text->arena);
}

static bool is_reached(const struct thrown_judge *judge, const struct outline_statement *statement)
{
	const struct source *const ordinary = &judge->ordinary;

	for (size_t i = source_find_line(ordinary, judge->before + statement->first_line);
	     i < ordinary->line_count &&
	     ordinary->lines[i].number <= judge->before + statement->last_line;
	     i++) {
		const uint32_t line = ordinary->lines[i].number - judge->before;

		if (judge->outline.lines[line].has_word || line == statement->last_line)
			return true;
	}
	return false;
}

/* Such as SCOPE_EXIT before a block. A handler's macro would have an argument, or follow a brace.
 */
static bool is_bare_macro(const struct thrown_judge *judge, uint32_t line,
			  const struct outline_statement *statement)
{
	struct span code =
		span_after(span_first(judge->outlined, statement->end), statement->start);
	const struct span word = take_token(&code);

	return code.size == 0 && looks_like_macro(word) &&
	       span_starts_with(text_code(judge->text, line), word);
}

/* Whether the line holds only punctuation, or is a part of a statement that ordinary flow reaches
 * on another line. Not if another instance or object has ordinary code on this very line. */
static bool is_clean_up(struct thrown_judge *judge, uint32_t line)
{
	if (!judge->text || line > text_line_count(judge->text) ||
	    source_line(&judge->ordinary, line))
		return false;
	if (line <= judge->before || line - judge->before > judge->outline.line_count)
		outline_around(judge, line);
	assert(judge->outline.lines);

	const struct outline_line *const place = &judge->outline.lines[line - judge->before];
	const struct outline_statement *const statement =
		&judge->outline.statements[place->statement];

	if (!place->has_word || is_bare_macro(judge, line, statement))
		return true;
	if (place->statement == 0 || place->signs & (SIGN_CATCH | SIGN_UNKNOWN))
		return false;
	if (statement != judge->statement) {
		judge->statement = statement;
		judge->is_reached = is_reached(judge, statement);
	}
	return judge->is_reached;
}

void filter_thrown_lines(const struct filtering *filtering)
{
	const struct source_group *const group = filtering->group;
	struct thrown_judge judge = { 0 };

	for (struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		if (source->thrown_count == 0)
			continue;
		if (filtering->text && !judge.text)
			judge = (struct thrown_judge){ filtering->text,
						       .ordinary = group_sum(group) };

		struct coverage *const lines = coverage_new(group->arena, &source->key);

		for (size_t i = 0; i < source->line_count; i++)
			coverage_add_line(lines, source->lines[i].number, source->lines[i].count);
		for (size_t i = 0; i < source->thrown_count; i++)
			if (!is_clean_up(&judge, source->thrown_lines[i].number))
				coverage_add_line(lines, source->thrown_lines[i].number,
						  source->thrown_lines[i].count);

		const struct source restored = coverage_to_source(lines);

		source->lines = restored.lines;
		source->line_count = restored.line_count;
		source->thrown_count = 0;
	}
}
