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

double ratio_rate_to(struct ratio ratio, uint32_t decimals)
{
	const double exact = (double)ratio.hit * 100 / (double)ratio.found;
	double step = 1;

	while (decimals-- > 0)
		step /= 10;
	if (ratio.hit > 0 && exact < step)
		return step;
	if (ratio.hit < ratio.found && exact > 100 - step)
		return 100 - step;
	return exact;
}

double ratio_rate(struct ratio ratio)
{
	return ratio_rate_to(ratio, 1);
}

int source_key_compare(const struct source_key *a, const struct source_key *b)
{
	int order = span_compare(a->path, b->path);

	if (order == 0)
		order = span_compare(a->test, b->test);
	return order ? order : compare_numbers(a->side, b->side);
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

	for (size_t high = source->line_count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (source->lines[middle].number < line)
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

static struct ratio count_branches(const struct block_list *blocks)
{
	struct ratio ratio = { 0 };

	for (size_t i = 0; i < blocks->count; i++) {
		const struct branch_block *const block = &blocks->items[i];

		for (uint32_t k = 0; k < block->count; k++) {
			if (block->branches[k].excluded)
				continue;
			ratio.found++;
			ratio.hit += block->branches[k].taken > 0;
		}
	}
	return ratio;
}

struct totals source_totals(const struct source *source)
{
	struct totals totals = {
		.sources = 1,
		.lines.found = source->line_count,
		.functions.found = source->function_count,
		.branches = count_branches(&source->blocks[BLOCK_BRANCHES]),
		.conditions = count_branches(&source->blocks[BLOCK_CONDITIONS]),
	};

	for (size_t i = 0; i < source->line_count; i++)
		totals.lines.hit += source->lines[i].count > 0;
	for (size_t i = 0; i < source->function_count; i++)
		totals.functions.hit += source->functions[i].count > 0;
	return totals;
}

static void add_ratio(struct ratio *sum, struct ratio more)
{
	sum->hit += more.hit;
	sum->found += more.found;
}

void totals_add(struct totals *sum, const struct totals *more)
{
	sum->sources += more->sources;
	add_ratio(&sum->lines, more->lines);
	add_ratio(&sum->functions, more->functions);
	add_ratio(&sum->branches, more->branches);
	add_ratio(&sum->conditions, more->conditions);
}
