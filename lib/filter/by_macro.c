/* The branches within the uses of `assert` and of the macros that the user ignores, and the code
 * that the source declares to be unreachable. */
#include <fnmatch.h>

#include "cxx/lexer.h"
#include "filter/prune.h"
#include "filter/steps.h"
#include "model/line_set.h"
#include "model/region.h"

#define FORKS (IS(IF) | IS(LOOP) | IS(LOGICAL) | IS(QUESTION))

enum use { NOT_IN_USE, IN_EXPRESSION, IN_STATEMENT };

struct macro_filter {
	const struct filtering *filtering;
	VECTOR(struct token)
	tokens;             /* without comments and directives, and with an empty one at each end */
	uint8_t *uses;      /* by token, an enum use */
	uint32_t *partners; /* by token, for parentheses */
	line_set ignored;   /* lines with no branches but those of a macro */
	line_set assumed;   /* lines whose branches lead only to what is unreachable */
	line_set unreachable;
};

static bool is(const struct macro_filter *filter, size_t index, uint64_t symbols)
{
	return token_in(&filter->tokens.items[index], symbols);
}

/* Nearly all assertions are a line of their own, and need no lexing. */
static bool is_plain_assertion(struct span line)
{
	line = span_trim(line);
	return span_skip(&line, SPAN("assert")) && span_ends_with(line, SPAN(");")) &&
	       !memchr(line.data, ';', line.size - 1) && !span_find(line, SPAN("(0")) &&
	       !span_find(line, SPAN("(false")) && !span_find(line, SPAN("!\""));
}

/* Adds the lines around each use of `word` to `parts`, or just its line to `plain`. */
static void find_word(struct source_text *text, struct span word, line_set *parts, line_set *plain)
{
	enum { LINES_BEFORE = 12, LINES_AFTER = 24 };
	const struct span bytes = text->bytes;

	for (const char *at = bytes.data;
	     (at = span_find(span_after(bytes, (size_t)(at - bytes.data)), word));
	     at += word.size) {
		const uint32_t offset = (uint32_t)(at - bytes.data);

		if ((plain && offset > 0 && is_word_character(at[-1])) ||
		    !span_starts_with(
			    span_trim(span_first(span_after(bytes, offset + word.size), 4)),
			    SPAN("(")))
			continue;

		const uint32_t line = text_line_at(text, offset);

		if (plain && is_plain_assertion(text_line(text, line)))
			line_set_add(plain, line, line);
		else
			line_set_add(
				parts, (uint32_t)subtract_saturating(line, LINES_BEFORE + 1) + 1,
				(uint32_t)smaller_of(line + LINES_AFTER, text_line_count(text)));
	}
}

static void read_tokens(struct macro_filter *filter, struct line_range lines)
{
	struct source_text *const text = filter->filtering->text;
	struct lexer lexer = lexer_start(text_lines(text, lines.first, lines.last));
	uint32_t open = 0;

	lexer.line = lines.first;
	filter->tokens.count = 0;
	*vector_push(&filter->tokens) =
		(struct token){ .kind = TOKEN_PUNCTUATOR, .symbol = SYMBOL_SEMICOLON };
	for (struct token token; lexer_next(&lexer, &token);)
		if (token.kind != TOKEN_COMMENT && !token.in_directive)
			*vector_push(&filter->tokens) = token;
	*vector_push(&filter->tokens) = (struct token){ .kind = TOKEN_PUNCTUATOR };
	filter->uses = arena_zeroed(text->arena, uint8_t, filter->tokens.count);
	filter->partners = arena_zeroed(text->arena, uint32_t, filter->tokens.count);

	/* Until it is closed, a parenthesis has the one around it for its partner. */
	for (uint32_t i = 1; i < filter->tokens.count; i++) {
		if (is(filter, i, IS(OPEN_PAREN))) {
			filter->partners[i] = open;
			open = i;
		} else if (is(filter, i, IS(CLOSE_PAREN)) && open != 0) {
			filter->partners[i] = open;
			open = filter->partners[open];
			filter->partners[filter->partners[i]] = i;
		}
	}
}

static bool is_fair(const struct macro_filter *filter)
{
	return filter->filtering->filters->options->is_fair;
}

static bool is_ignored(const struct macro_filter *filter, struct span name)
{
	const string_list *const patterns = &filter->filtering->filters->options->ignored_macros;
	char copy[256] = "";

	if (patterns->count > 0 && name.size < sizeof(copy))
		memcpy(copy, name.data, name.size);
	for (size_t i = 0; i < patterns->count; i++)
		if (fnmatch(patterns->items[i], copy, 0) == 0)
			return true;
	return is_fair(filter) && span_equal(name, SPAN("assert"));
}

static bool says_unreachable(const struct macro_filter *filter, uint32_t name)
{
	const struct token *const token = &filter->tokens.items[name];

	if (span_equal(token->text, SPAN("assert")))
		return (span_is_among(token[2].text, "0 false") &&
			(token_in(&token[3], IS(CLOSE_PAREN)) ||
			 span_equal(token[3].text, SPAN("&&")))) ||
		       (span_equal(token[2].text, SPAN("!")) && token[3].kind == TOKEN_STRING);
	return span_equal(token->text, SPAN("__builtin_unreachable")) ||
	       (span_equal(token->text, SPAN("unreachable")) &&
		token_in(&token[2], IS(CLOSE_PAREN)) &&
		!token_in(&token[-1], IS(DOT) | IS(ARROW) | IS(TYPE) | IS(NAME)));
}

static bool begins_line(const struct macro_filter *filter, uint32_t index)
{
	return filter->tokens.items[index - 1].last_line < filter->tokens.items[index].line;
}

/* The `case` or `default` whose colon is at `index`, or 0. */
static uint32_t label_before(const struct macro_filter *filter, uint32_t index)
{
	if (!is(filter, index, IS(COLON)))
		return 0;
	while (--index > 0 && !is(filter, index, IS(CASE) | IS(DEFAULT)))
		if (is(filter, index, IS(SEMICOLON) | IS(OPEN_BRACE) | IS(COLON)))
			return 0;
	return index;
}

/* Such a statement takes its labels, its braces and its `break` with it. An `if` that leads only
 * there is an assumption. */
static void add_unreachable(struct macro_filter *filter, uint32_t first, uint32_t last)
{
	const struct token *const tokens = filter->tokens.items;

	first -= first > 2 && is(filter, first - 1, IS(SCOPE)) ? 2 : 0;
	last += is(filter, last + 1, IS(SEMICOLON));
	if (is(filter, last + 1, IS(BREAK)) && is(filter, first - 1, IS(COLON) | IS(OPEN_BRACE)) &&
	    is(filter, last + 2, IS(SEMICOLON)))
		last += 2;
	if (is(filter, first - 1, IS(OPEN_BRACE)) && is(filter, last + 1, IS(CLOSE_BRACE)) &&
	    first > 1 &&
	    (is(filter, first - 2, IS(COLON) | IS(ELSE)) ||
	     is(filter, larger_of(filter->partners[first - 2], 1) - 1, IS(IF))))
		first--, last++;
	first -= is(filter, first - 1, IS(ELSE));

	const uint32_t open =
		is(filter, first - 1, IS(CLOSE_PAREN)) ? filter->partners[first - 1] : 0;
	const uint32_t statement = first;

	for (uint32_t label;
	     (label = label_before(filter, first - 1)) != 0 && begins_line(filter, label);)
		first = label;
	if (open > 1 && is(filter, open - 1, IS(IF)) &&
	    (begins_line(filter, open - 1) || is(filter, open - 2, IS(ELSE))))
		line_set_add(&filter->assumed, tokens[open].line, tokens[first - 1].line);
	else if (first < statement)
		line_set_add(&filter->assumed, tokens[first].line, tokens[statement - 1].line);
	line_set_add(&filter->unreachable, tokens[first].line, tokens[last].last_line);
}

/* The tokens of a line outside the uses. */
struct outside {
	uint32_t tests_before;
	uint32_t tests_after;
	bool is_unclear; /* so many tests may not be all, or come in another order */
};

static struct outside look_around(const struct macro_filter *filter, uint32_t first, uint32_t end)
{
	struct outside outside = { 0 };
	bool is_past = false;

	for (uint32_t i = first; i < end; i++) {
		const bool holds_use = is(filter, i, IS(IF) | IS(LOOP)) &&
				       is(filter, i + 1, IS(OPEN_PAREN)) &&
				       filter->partners[i + 1] > i &&
				       memchr(filter->uses + i, IN_EXPRESSION,
					      smaller_of(filter->partners[i + 1], end) - i);

		if (filter->uses[i]) {
			outside.is_unclear |=
				is_past && !filter->uses[i - 1] && outside.tests_after > 0;
			is_past = true;
			continue;
		}
		*(is_past || holds_use ? &outside.tests_after : &outside.tests_before) +=
			is(filter, i, FORKS);
		outside.is_unclear |=
			is(filter, i, IS(SWITCH) | IS(CASE) | IS(DEFAULT)) ||
			(is(filter, i, IS(LOOP)) && !holds_use) ||
			(is(filter, i, IS(NAME)) && is(filter, i + 1, IS(OPEN_PAREN)) &&
			 looks_like_macro(filter->tokens.items[i].text));
	}

	/* It may be a part of a condition that begins on another line. */
	outside.is_unclear |= memchr(filter->uses + first, IN_EXPRESSION, end - first) &&
			      !is(filter, first - 1,
				  IS(SEMICOLON) | IS(OPEN_BRACE) | IS(CLOSE_BRACE) |
					  IS(CLOSE_PAREN) | IS(COLON) | IS(ELSE));
	return outside;
}

/* A failed assertion never returns. */
static void exclude_within(const struct branch_block *block, struct outside outside)
{
	for (uint32_t k = 0; k + 1 < block->count && block->count % 2 == 0; k += 2) {
		struct branch *const pair = block->branches + k;

		if (outside.is_unclear ? (pair[0].route.target == TARGET_DEAD_END &&
					  pair[0].route.line == 0) ||
						 (pair[1].route.target == TARGET_DEAD_END &&
						  pair[1].route.line == 0)
				       : k >= 2 * outside.tests_before &&
						 k + 2 * outside.tests_after < block->count)
			pair[0].excluded = pair[1].excluded = true;
	}
}

static bool is_within_use(const struct macro_filter *filter, uint32_t first, uint32_t end,
			  uint32_t column, bool is_in_macro)
{
	const char *const start =
		text_line(filter->filtering->text, filter->tokens.items[first].line).data;

	for (uint32_t i = first; i < end; i++)
		if (filter->tokens.items[i].text.data + 1 - start == column)
			return filter->uses[i] == IN_STATEMENT || (filter->uses[i] && is_in_macro);
	return false;
}

/* In a fragment the branches are still regions, and are excluded by being made constant. */
static void filter_shared_line(const struct macro_filter *filter, struct source *source,
			       uint32_t first, uint32_t end, struct outside outside)
{
	const uint32_t line = filter->tokens.items[first].line;
	const struct block_list *const blocks = &source->blocks[BLOCK_BRANCHES];

	for (size_t i = block_list_find(blocks, line);
	     i < blocks->count && blocks->items[i].line == line; i++) {
		struct branch *const branches = blocks->items[i].branches;

		if (!branch_block_is_from_regions(&blocks->items[i]))
			exclude_within(&blocks->items[i], outside);
		else if (is_within_use(filter, first, end, branches->route.column,
				       branches->route.traits & ROUTE_IN_MACRO))
			branches[0].excluded = branches[1].excluded = true;
	}
	for (size_t i = 0; i < source->region_count; i++) {
		struct region *const region = &source->regions[i];

		if (region->kind == REGION_BRANCH && region->start.line == line &&
		    is_within_use(filter, first, end, region->start.column,
				  position_compare(region->start, region->end) != 0))
			region->detail |= FOLDED_TRUE | FOLDED_FALSE;
	}
}

static void judge_lines(struct macro_filter *filter)
{
	const struct source_group *const group = filter->filtering->group;
	const struct token *const tokens = filter->tokens.items;

	for (uint32_t first = 1, end; first + 1 < filter->tokens.count; first = end) {
		bool has_use = false;

		for (end = first; tokens[end].line == tokens[first].line; end++)
			has_use |= filter->uses[end];
		if (!has_use)
			continue;

		const struct outside outside = look_around(filter, first, end);

		if (!outside.is_unclear && outside.tests_before + outside.tests_after == 0)
			line_set_add(&filter->ignored, tokens[first].line, tokens[first].line);
		else
			for (size_t i = 0; i < group->count; i++)
				filter_shared_line(filter, &group->sources[i], first, end, outside);
	}
}

static void find_uses(struct macro_filter *filter)
{
	const struct token *const tokens = filter->tokens.items;

	for (uint32_t i = 1; i + 1 < filter->tokens.count; i++) {
		const uint32_t last = filter->partners[i + 1];

		if (!is(filter, i, IS(NAME)) || !is(filter, i + 1, IS(OPEN_PAREN)) || last <= i)
			continue;
		if (is_fair(filter) && says_unreachable(filter, i))
			add_unreachable(filter, i, last);
		if (!is_ignored(filter, tokens[i].text))
			continue;

		const bool is_statement =
			is(filter, i - 1,
			   IS(SEMICOLON) | IS(OPEN_BRACE) | IS(CLOSE_BRACE) | IS(CLOSE_PAREN) |
				   IS(COLON) | IS(ELSE) | IS(DO));

		memset(filter->uses + i, is_statement ? IN_STATEMENT : IN_EXPRESSION, last + 1 - i);
		if (span_equal(tokens[i].text, SPAN("assert")) &&
		    tokens[last].line > tokens[i].line)
			line_set_add(&filter->unreachable, tokens[i].line + 1, tokens[last].line);
		i = last;
	}
}

static void exclude_dead_ends(const struct source *source, const line_set *unreachable)
{
	const struct block_list *const blocks = &source->blocks[BLOCK_BRANCHES];

	for (const struct branch_block *block = blocks->items;
	     block < blocks->items + blocks->count; block++)
		for (struct branch *branch = block->branches;
		     branch < block->branches + block->count; branch++)
			branch->excluded |=
				branch->route.target == TARGET_DEAD_END &&
				line_set_has(unreachable, route_line(&branch->route, block->line));
}

static void filter_parts(const struct filtering *filtering, line_set *parts)
{
	struct macro_filter filter = { .filtering = filtering };

	for (size_t i = 0; i < parts->count; i++) {
		read_tokens(&filter, parts->items[i]);
		find_uses(&filter);
		judge_lines(&filter);
	}
	for (size_t i = 0; filter.unreachable.count > 0 && i < filtering->group->count; i++)
		exclude_dead_ends(&filtering->group->sources[i], &filter.unreachable);
	prune_set(filtering->group, RECORD_CHOICES, &filter.assumed);
	prune_set(filtering->group, RECORD_CHOICES, &filter.ignored);
	prune_set(filtering->group, RECORD_LINES | RECORD_UNLESS_HIT, &filter.unreachable);
	vector_free(&filter.assumed);
	vector_free(&filter.ignored);
	vector_free(&filter.unreachable);
	vector_free(&filter.tokens);
	vector_free(parts);
}

/* Unless the user names macros, only the text around a few words is lexed. */
void filter_macros(const struct filtering *filtering)
{
	struct source_text *const text = filtering->text;
	line_set parts = { 0 };
	line_set plain = { 0 };

	if (filtering->filters->options->ignored_macros.count > 0 && text_line_count(text) > 0) {
		line_set_add(&parts, 1, text_line_count(text));
	} else {
		find_word(text, SPAN("unreachable"), &parts, NULL);
		filter_parts(filtering, &parts);
		find_word(text, SPAN("assert"), &parts, &plain);
	}
	filter_parts(filtering, &parts);
	prune_set(filtering->group, RECORD_CHOICES, &plain);
	vector_free(&plain);
}
