#include <inttypes.h>

#include "filter/steps.h"

static bool is_only(struct source_text *text, uint32_t line, const char *token)
{
	return span_equal(text_code(text, line), span_of(token));
}

/* Whether the lines from `first` up to `end` lead to a block that is always entered. */
static bool always_enters(struct source_text *text, uint32_t first, uint32_t end)
{
	struct span start = text_code(text, first);

	if (span_is_among(take_token(&start), ":")) /* a constructor's initialisers */
		return true;
	for (uint32_t line = first; line < end; line++) {
		struct span code = text_code(text, line);

		if (span_starts_with(code, SPAN("#")))
			continue;
		for (struct span token; (token = take_token(&code)).size > 0;)
			if (span_is_among(token, "if switch case while for"))
				return false;
	}
	return true;
}

/* A closing brace says nothing new if it counts what the line before it does, or if it is 0 after
 * one that ran. But an empty block has no other line to show that it was not entered. */
static bool is_idle_brace(struct source_text *text, const struct line *line, bool is_first)
{
	if (is_first || !is_only(text, line->number, "}"))
		return false;

	const struct line *const before = line - 1;

	for (uint32_t between = line->number - 1; line->count == 0 && between > before->number;
	     between--)
		if (is_only(text, between, "{"))
			return before->count > 0 && always_enters(text, before->number, between);
	return line->count == before->count || line->count == 0;
}

enum data_line { NOT_DATA, PUNCTUATION, LITERALS };

/* *open counts the braces so far; closing more than were opened ends the data. */
static enum data_line classify_data(struct span code, int64_t *open)
{
	enum data_line kind = PUNCTUATION;

	for (struct span token; (token = take_token(&code)).size > 0;) {
		const char first = token.data[0];

		if (first == '"' || is_digit(first))
			kind = LITERALS;
		else if (!span_is_among(token, ", { } + -"))
			return NOT_DATA;
		*open += (first == '{') - (first == '}');
		if (*open < 0)
			return NOT_DATA;
	}
	return kind;
}

/* Lines that hold nothing but literals and punctuation. */
struct data_run {
	uint32_t end; /* the first line after them */
	bool has_literal;
};

/* A run that began on a later line of this one would end no later, so none is scanned twice. */
static struct data_run find_data_run(struct source_text *text, uint32_t first)
{
	struct data_run run = { .end = first };
	int64_t open = 0;

	for (; run.end <= text_line_count(text); run.end++) {
		const enum data_line kind = classify_data(text_code(text, run.end), &open);

		if (kind == NOT_DATA)
			break;
		run.has_literal |= kind == LITERALS;
	}
	return run;
}

static bool is_idle_blank(const struct filtering *filtering, const struct line *line)
{
	struct source_text *const text = filtering->text;
	const struct span code = filtering->language.filtering == FILTERED_AS_C
					 ? text_code(text, line->number)
					 : span_trim(text_line(text, line->number));

	return (line->count == 0 || filtering->filters->options->blank_if_hit) &&
	       (code.size == 0 || span_starts_with(code, SPAN("//")) ||
		(span_starts_with(code, SPAN("/*")) && span_ends_with(code, SPAN("*/"))));
}

/* Each line is judged before any is removed, so their order does not matter. */
void filter_idle_lines(const struct filtering *filtering)
{
	const struct filters *const filters = filtering->filters;
	const bool braces = filtering->kinds & FILTER_BIT(FILTER_BRACE);
	const bool data = filtering->kinds & FILTER_BIT(FILTER_INITIALIZER);
	const struct source sum = group_sum(filtering->group);
	const size_t count = source_find_line(&sum, (uint64_t)text_line_count(filtering->text) + 1);
	struct data_run run = { 0 };
	line_set idle = { 0 };

	for (const struct line *line = sum.lines; line < sum.lines + count; line++) {
		if (data && line->number >= run.end)
			run = find_data_run(filtering->text, line->number);
		if (block_list_has(&sum.blocks[BLOCK_BRANCHES], line->number) ||
		    block_list_has(&sum.blocks[BLOCK_CONDITIONS], line->number))
			continue;
		if ((run.has_literal && line->number < run.end) ||
		    (braces && is_idle_brace(filtering->text, line, line == sum.lines)) ||
		    (filters_have(filters, FILTER_BLANK) && is_idle_blank(filtering, line)))
			line_set_add(&idle, line->number, line->number);
	}
	prune(filtering->group, RECORD_LINES, line_set_has, &idle);
	vector_free(&idle);
}

static bool check_count(const struct filtering *filtering, uint32_t line, uint64_t count)
{
	const uint64_t limit = filtering->filters->options->count_limit;

	if (count > limit)
		problems_add(filtering->problems, PROBLEM_EXCESSIVE,
			     filtering->group->sources->key.path.data, line,
			     "the count %" PRIu64 " is above the limit of %" PRIu64, count, limit);
	return count <= limit;
}

/* Reports only the first of a source. */
void check_counts(const struct filtering *filtering)
{
	const struct source sum = group_sum(filtering->group);
	const struct block_list *const blocks = &sum.blocks[BLOCK_BRANCHES];
	bool ok = true;

	for (size_t i = 0; ok && i < sum.line_count; i++)
		ok = check_count(filtering, sum.lines[i].number, sum.lines[i].count);
	for (size_t i = 0; ok && i < sum.function_count; i++)
		ok = check_count(filtering, sum.functions[i].start_line, sum.functions[i].count);
	for (size_t i = 0; ok && i < blocks->count; i++)
		for (uint32_t k = 0; ok && k < blocks->items[i].count; k++)
			ok = check_count(filtering, blocks->items[i].line,
					 blocks->items[i].branches[k].taken);
}
