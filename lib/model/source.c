#include "model/source.h"

#include "base/hash.h"
#include "base/number.h"
#include "base/vector.h"

const char *kind_noun(enum kind kind, uint64_t count)
{
	static const char *const nouns[KINDS][2] = { { "line", "lines" },
						     { "function", "functions" },
						     { "branch", "branches" },
						     { "condition", "conditions" } };

	return nouns[kind][count != 1];
}

int source_key_compare(const struct source_key *a, const struct source_key *b)
{
	int order = span_compare(a->path, b->path);

	if (order == 0)
		order = span_compare(a->test, b->test);
	if (order == 0)
		order = compare_numbers(a->input, b->input);
	if (order == 0)
		order = compare_numbers(a->side, b->side);
	return order ? order : compare_numbers(a->origin, b->origin);
}

uint64_t branch_block_hash(const struct branch_block *block)
{
	uint64_t signature = 0;

	for (uint32_t i = 0; i < block->count; i++)
		signature = signature * 5 + block->branches[i].kind + 1;
	return hash_combine(hash_number(block->line), signature);
}

int compare_functions(const void *left, const void *right)
{
	const struct function *const a = left;
	const struct function *const b = right;

	if (a->start_line != b->start_line)
		return compare_numbers(a->start_line, b->start_line);
	return span_compare(a->name, b->name);
}

void source_sort_functions(struct source *source)
{
	sort_array(source->functions, source->function_count, sizeof(struct function),
		   compare_functions);
}

int compare_blocks(const void *left, const void *right)
{
	const struct branch_block *const a = left;
	const struct branch_block *const b = right;

	if (a->line != b->line)
		return compare_numbers(a->line, b->line);

	int order = branch_block_compare_signatures(a, b);

	if (order == 0)
		order = compare_numbers(a->letters, b->letters);
	return order ? order : compare_numbers(a->rank, b->rank);
}

size_t source_end_of_aliases(const struct source *source, size_t first)
{
	size_t end = first + 1;

	while (end < source->function_count &&
	       source->functions[end].start_line == source->functions[first].start_line)
		end++;
	return end;
}

uint64_t source_end_of_body(const struct source *source, size_t first, size_t end)
{
	uint64_t last = 0;

	for (size_t i = first; i < end; i++)
		last = larger_of(last, source->functions[i].end_line);
	if (last > 0)
		return larger_of(last, source->functions[first].start_line) + 1;
	return end < source->function_count ? source->functions[end].start_line : UINT64_MAX;
}

size_t source_find_line(const struct source *source, uint64_t line)
{
	size_t low = 0;

	/* With no branch, which would be mispredicted half the time. */
	for (size_t count = source->line_count; count > 0; count /= 2)
		low += (source->lines[low + count / 2].number < line) * (count - count / 2);
	return low;
}

size_t source_find_function(const struct source *source, uint64_t line)
{
	size_t low = 0;

	for (size_t high = source->function_count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (source->functions[middle].start_line < line)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

size_t block_list_find(const struct block_list *blocks, uint64_t line)
{
	size_t low = 0;

	for (size_t high = blocks->count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (blocks->items[middle].line < line)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct ratio source_count_leaders(const struct source *source)
{
	struct ratio leaders = { 0 };

	for (size_t i = 0; i < source->function_count; leaders.found++) {
		bool hit = false;

		for (const size_t end = source_end_of_aliases(source, i); i < end; i++)
			hit |= source->functions[i].count > 0;
		leaders.hit += hit;
	}
	return leaders;
}

struct ratio block_list_ratio_on(const struct block_list *blocks, uint32_t line, size_t *next)
{
	struct ratio ratio = { 0 };

	for (; *next < blocks->count && blocks->items[*next].line <= line; ++*next)
		if (blocks->items[*next].line == line)
			ratio_add(&ratio, branch_block_ratio(&blocks->items[*next]));
	return ratio;
}

/* The branches of neighbouring blocks mostly lie side by side, and one long loop is much quicker
 * than many short ones. */
struct ratio block_list_ratio(const struct block_list *blocks)
{
	struct ratio ratio = { 0 };

	for (size_t i = 0; i < blocks->count;) {
		struct branch_block run = blocks->items[i];

		for (i++;
		     i < blocks->count && blocks->items[i].branches == run.branches + run.count;
		     i++)
			run.count += blocks->items[i].count;
		ratio_add(&ratio, branch_block_ratio(&run));
	}
	return ratio;
}

uint32_t source_last_line(const struct source *source)
{
	uint64_t last = source->line_count ? source->lines[source->line_count - 1].number : 0;

	if (source->function_count > 0)
		last = larger_of(last, source->functions[source->function_count - 1].start_line);
	for (const struct block_list *blocks = source->blocks;
	     blocks < source->blocks + BLOCK_TYPES; blocks++)
		if (blocks->count > 0)
			last = larger_of(last, blocks->items[blocks->count - 1].line);
	return (uint32_t)last;
}

struct totals source_totals(const struct source *source)
{
	struct totals totals = {
		.sources = 1,
		.lines.found = source->line_count,
		.functions.found = source->function_count,
		.branches = block_list_ratio(&source->blocks[BLOCK_BRANCHES]),
		.conditions = block_list_ratio(&source->blocks[BLOCK_CONDITIONS]),
	};

	for (size_t i = 0; i < source->line_count; i++)
		totals.lines.hit += source->lines[i].count > 0;
	for (size_t i = 0; i < source->function_count; i++)
		totals.functions.hit += source->functions[i].count > 0;
	return totals;
}

void totals_add(struct totals *sum, const struct totals *more)
{
	sum->sources += more->sources;
	sum->stale_sources += more->stale_sources;
	sum->unused.functions += more->unused.functions;
	sum->unused.lines += more->unused.lines;
	ratio_add(&sum->lines, more->lines);
	ratio_add(&sum->functions, more->functions);
	ratio_add(&sum->branches, more->branches);
	ratio_add(&sum->conditions, more->conditions);
}

bool source_has_run(const struct source *source, uint32_t first, uint32_t last)
{
	for (size_t i = source_find_line(source, first);
	     i < source->line_count && source->lines[i].number <= last; i++)
		if (source->lines[i].count > 0)
			return true;
	return false;
}
