/* Set operations between the two sides of a group. They ask which points exist, not which were
 * hit, and a side has a point if any of its tests does. MC/DC goes by whole lines, as in lcov.
 * Afterwards only the main side is left. */
#include "filter/finish.h"

struct sieve {
	bool keep_shared; /* or else those that are not */
	size_t item_size;
	int (*compare)(const void *left, const void *right);
};

/* Keeps the items that are, or are not, among the sorted `others`. Gives their number. */
static size_t sift(const struct sieve *sieve, void *items, size_t count, const void *others,
		   size_t other_count)
{
	const size_t size = sieve->item_size;
	char *const bytes = items;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if ((bsearch(bytes + i * size, others, other_count, size, sieve->compare) !=
		     NULL) == sieve->keep_shared)
			memmove(bytes + kept++ * size, bytes + i * size, size);
	return kept;
}

static int compare_lines(const void *left, const void *right)
{
	return compare_numbers(((const struct line *)left)->number,
			       ((const struct line *)right)->number);
}

static int compare_lines_of_blocks(const void *left, const void *right)
{
	return compare_numbers(((const struct branch_block *)left)->line,
			       ((const struct branch_block *)right)->line);
}

static void sift_source(struct source *source, const struct source *other, bool keep_shared)
{
	source->line_count =
		sift(&(struct sieve){ keep_shared, sizeof(struct line), compare_lines },
		     source->lines, source->line_count, other->lines, other->line_count);
	source->function_count = sift(
		&(struct sieve){ keep_shared, sizeof(struct function), compare_functions },
		source->functions, source->function_count, other->functions, other->function_count);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		const struct sieve sieve = { keep_shared, sizeof(struct branch_block),
					     type == BLOCK_BRANCHES ? compare_blocks
								    : compare_lines_of_blocks };
		struct block_list *const blocks = &source->blocks[type];

		blocks->count = sift(&sieve, blocks->items, blocks->count,
				     other->blocks[type].items, other->blocks[type].count);
	}
}

void sets_apply(struct source_group *group, enum set_operation operation)
{
	if (operation == SET_UNION)
		return;

	const struct source left = group_sum_of_side(group, SIDE_MAIN);
	const struct source right = group_sum_of_side(group, SIDE_OTHER);
	size_t kept = 0;

	for (size_t i = 0; i < group->count; i++) {
		struct source source = group->sources[i];
		const bool is_main = source.key.side == SIDE_MAIN;

		if (!is_main && operation == SET_SUBTRACT)
			continue;
		sift_source(&source, is_main ? &right : &left, operation == SET_INTERSECT);
		source.key.side = SIDE_MAIN;
		group->sources[kept++] = source;
	}
	group->count = kept;
	group_join_equal_keys(group);
}
