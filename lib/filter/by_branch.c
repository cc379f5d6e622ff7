#include "filter/steps.h"
#include <inttypes.h>

enum { DEEPEST_TEMPLATE = 32 };

/* Drops the blocks that have at most `most` branches left to count. `lines` may be NULL for all. */
static void drop_spent_blocks(struct block_list *blocks, uint32_t most, const line_set *lines)
{
	size_t kept = 0;

	for (size_t i = 0; i < blocks->count; i++)
		if (branch_block_ratio(&blocks->items[i]).found > most ||
		    branch_block_is_from_regions(&blocks->items[i]) ||
		    (lines && !line_set_has(lines, blocks->items[i].line)))
			blocks->items[kept++] = blocks->items[i];
	blocks->count = kept;
}

static void exclude_exceptions(const struct branch_block *block)
{
	for (uint32_t i = 0; i < block->count; i++) {
		if (block->branches[i].kind != BRANCH_EXCEPTION)
			continue;
		block->branches[i].excluded = true;
		if (i > 0 && block->branches[i - 1].kind == BRANCH_FALLTHROUGH)
			block->branches[i - 1].excluded = true;
	}
}

void filter_exceptions_on(const struct filtering *filtering, const line_set *lines)
{
	const struct source_group *const group = filtering->group;
	const struct span path = group->sources->key.path;
	bool lacks_letters = false;

	for (size_t i = 0; i < group->count; i++) {
		struct block_list *const blocks = &group->sources[i].blocks[BLOCK_BRANCHES];

		for (size_t k = 0; k < blocks->count; k++) {
			if (lines && !line_set_has(lines, blocks->items[k].line))
				continue;
			exclude_exceptions(&blocks->items[k]);
			lacks_letters |= blocks->items[k].letters == LETTERS_NONE;
		}
		drop_spent_blocks(blocks, 0, lines);
	}
	if (lacks_letters && !filtering->language.is_plain_c)
		problems_add(filtering->problems, PROBLEM_NO_LETTERS, path.data, 0,
			     "the input does not say which branches are exceptions");
}

void filter_exceptions(const struct filtering *filtering)
{
	filter_exceptions_on(filtering, NULL);
}

void filter_orphans(const struct filtering *filtering)
{
	for (size_t i = 0; i < filtering->group->count; i++)
		drop_spent_blocks(&filtering->group->sources[i].blocks[BLOCK_BRANCHES], 1, NULL);
}

/* lcov's rule knows only some operators of two characters, and reads any other as its first one. */
static struct span next_unqualified(struct span *code)
{
	struct span token;

	do
		token = take_token(code);
	while (span_is_among(token, "const volatile typename"));
	if (token.size > 1 && strchr("<>&|-*", token.data[0])) {
		const size_t size = span_is_among(span_first(token, 2), "-> << && ||") ? 2 : 1;

		*code = (struct span){ token.data + size, code->size + token.size - size };
		token.size = size;
	}
	return token;
}

/* After a `<`. If what follows are plain template arguments, each one name or number, takes them
 * off *code with their `>`. A cast may have a type of two words. */
static bool skip_arguments(struct span *code, bool is_cast)
{
	struct span rest = *code;
	uint32_t depth = 1;
	uint32_t spare_words = is_cast;
	bool after_name = false;

	while (depth > 0 && depth < DEEPEST_TEMPLATE) {
		const struct span token = next_unqualified(&rest);

		if (token.size > 0 && is_word_character(token.data[0])) {
			if (after_name && spare_words-- == 0)
				return false;
			after_name = true;
		} else if (span_is_among(token, "::") ||
			   (after_name && span_is_among(token, ", <"))) {
			depth += token.data[0] == '<';
			after_name = false;
		} else if (after_name && span_is_among(token, "* & >")) {
			depth -= token.data[0] == '>';
			if (token.data[0] != '>' && !span_starts_with(span_trim(rest), SPAN(">")))
				return false;
		} else {
			return false;
		}
	}
	if (depth == 0)
		*code = rest;
	return depth == 0;
}

/* Adds the line's parentheses to *open. */
static bool shows_condition(struct span code, bool bitwise, int64_t *open)
{
	struct span previous = { 0 };
	bool in_first_name = true;

	for (struct span token; (token = next_unqualified(&code)).size > 0; previous = token) {
		const bool is_cast =
			span_is_among(previous, "reinterpret_cast dynamic_cast const_cast");

		if ((span_is_among(token, "<") && skip_arguments(&code, is_cast)) ||
		    (span_is_among(token, ">") && span_skip(&code, SPAN(">"))))
			continue;
		if (span_is_among(token, "? ! != < > && || == if switch case while for") ||
		    (bitwise && span_is_among(token, "| ~")))
			return true;
		/* `&` is not bitwise AND in `T &x` or `(T &)`. */
		if (bitwise && span_is_among(token, "&") && !(in_first_name && previous.size > 0) &&
		    !span_starts_with(span_trim(code), SPAN(")")))
			return true;
		in_first_name &= span_is_among(token, "::") || previous.size == 0 ||
				 span_is_among(previous, "::");
		*open += span_is_among(token, "(") - span_is_among(token, ")");
	}
	return false;
}

/* Where it cannot tell, it says no. */
static bool has_no_condition(const void *context, uint32_t line)
{
	const struct filtering *const filtering = context;
	const struct filter_options *const options = filtering->filters->options;
	int64_t open = 0;

	if (line > text_line_count(filtering->text))
		return false;
	for (uint32_t ahead = 0; ahead + 1 < options->lookahead; ahead++) {
		struct span code = text_code(filtering->text, line + ahead);

		if (span_starts_with(code, SPAN("#")))
			code.size = 0;
		if (shows_condition(code, options->bitwise_conditions, &open))
			return false;
		if (open == 0)
			return true;
		if (span_ends_with(code, SPAN("{")) || span_ends_with(code, SPAN(";")))
			return false;
	}
	return false;
}

void filter_unconditional_branches(const struct filtering *filtering)
{
	prune(filtering->group, RECORD_CHOICES, has_no_condition, filtering);
}

/* One condition of one term says no more than the line's two branches do. */
static bool repeats_branches(const void *context, uint32_t line)
{
	const struct block_list *const blocks = ((const struct source *)context)->blocks;
	const struct block_list *const conditions = &blocks[BLOCK_CONDITIONS];
	const struct block_list *const branches = &blocks[BLOCK_BRANCHES];
	const size_t last = block_list_find(conditions, (uint64_t)line + 1) - 1; /* the largest */
	uint64_t counted = 0;

	for (size_t i = block_list_find(branches, line);
	     i < branches->count && branches->items[i].line == line; i++)
		counted += branch_block_ratio(&branches->items[i]).found;
	return conditions->items[last].count == 2 && counted == 2;
}

void filter_single_conditions(const struct filtering *filtering)
{
	const struct source sum = group_sum_apart(filtering->group);

	prune(filtering->group, RECORD_CONDITIONS, repeats_branches, &sum);
}

#define EXCUSE SPAN("GCOVR_EXCL_BR_WITHOUT_HIT")

static uint64_t take_count(struct span *rest)
{
	uint64_t count = 0;

	while (rest->size > 0 && strchr(" \t:/", rest->data[0]))
		*rest = span_after(*rest, 1);
	for (; rest->size > 0 && is_digit(rest->data[0]) && count < UINT32_MAX;
	     *rest = span_after(*rest, 1))
		count = 10 * count + (uint64_t)(rest->data[0] - '0');
	return count;
}

static void exclude_missed(struct source_group *group, const struct branch_block *sum)
{
	for (const struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		const struct block_list *const blocks = &source->blocks[BLOCK_BRANCHES];
		const struct branch_block *const block =
			blocks->count ? bsearch(sum, blocks->items, blocks->count, sizeof(*sum),
						compare_blocks)
				      : NULL;

		for (uint32_t k = 0; block && k < block->count; k++)
			block->branches[k].excluded |= sum->branches[k].taken == 0;
	}
}

/* The marker says how many branches of how many are missed. gcovr counts those of exceptions, which
 * the source level has dropped. */
static void excuse_line(const struct filtering *filtering, const struct block_list *sum,
			uint32_t line, struct span numbers)
{
	const uint64_t missed = take_count(&numbers);
	const uint64_t found = take_count(&numbers);
	const size_t first = block_list_find(sum, line);
	size_t end = first;
	const struct ratio ratio = block_list_ratio_on(sum, line, &end);

	if (ratio_missed(ratio) == 0)
		return;
	if (filtering->is_fragment)
		problems_add(
			filtering->problems, PROBLEM_MARKER, filtering->file, line,
			"%s needs the counts of all shards; give --filter branch_region to the merge",
			EXCUSE.data);
	else if (ratio.found < found && filters_have(filtering->filters, FILTER_SOURCE_LEVEL)
			 ? ratio_missed(ratio) > missed
			 : ratio_missed(ratio) != missed || ratio.found != found)
		problems_add(filtering->problems, PROBLEM_MARKER, filtering->file, line,
			     "%s says %" PRIu64 "/%" PRIu64 ", but %" PRIu64 " of %" PRIu64
			     " branches were missed, so it excludes nothing",
			     EXCUSE.data, missed, found, ratio_missed(ratio), ratio.found);
	else
		for (size_t i = first; i < sum->count && sum->items[i].line == line; i++)
			exclude_missed(filtering->group, &sum->items[i]);
}

void filter_excused_branches(const struct filtering *filtering)
{
	const struct span text = filtering->text->bytes;
	struct block_list sum = { 0 };

	for (const char *at = text.data;
	     filtering->filters->markers.heeds_gcovr &&
	     (at = span_find_rare(span_after(text, (size_t)(at - text.data)), EXCUSE, 3));
	     at += EXCUSE.size) {
		if (!sum.items)
			sum = group_sum_apart(filtering->group).blocks[BLOCK_BRANCHES];
		excuse_line(filtering, &sum,
			    text_line_at(filtering->text, (uint32_t)(at - text.data)),
			    span_after(text, (size_t)(at - text.data) + EXCUSE.size));
	}
}
