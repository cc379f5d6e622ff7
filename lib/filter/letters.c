#include "filter/letters.h"

#include "base/hash.h"
#include "model/coverage.h"

typedef VECTOR(struct branch_block) block_vector;

static bool is_mixed(const struct source_group *group)
{
	uint32_t seen = 0;

	for (size_t i = 0; i < group->count; i++) {
		const struct block_list *const blocks = &group->sources[i].blocks[BLOCK_BRANCHES];

		for (size_t k = 0; k < blocks->count; k++)
			seen |= 1U << blocks->items[k].letters;
	}
	return (seen & (seen - 1)) != 0;
}

/* A shorter block is one whose dialect left out the excluded branches. */
static bool has_counterpart(const struct branch_block *rich, uint32_t i,
			    const struct branch_block *poor)
{
	return poor->count == rich->count || !rich->branches[i].excluded;
}

static bool could_be_written_as(const struct branch_block *rich, const struct branch_block *poor)
{
	uint32_t k = 0;

	for (uint32_t i = 0; i < rich->count; i++) {
		if (!has_counterpart(rich, i, poor))
			continue;
		if (k == poor->count || (poor->letters == LETTERS_EXCEPTION &&
					 (rich->branches[i].kind == BRANCH_EXCEPTION) !=
						 (poor->branches[k].kind == BRANCH_EXCEPTION)))
			return false;
		k++;
	}
	return k == poor->count;
}

/* `block` as one more of the line's settled blocks, after those with its signature. */
static struct branch_block settle(block_vector *settled, struct branch_block block)
{
	block.letters = LETTERS_ALL;
	block.rank = 0;
	for (size_t i = settled->count; i-- > 0 && block.rank == 0;)
		if (branch_block_compare_signatures(&settled->items[i], &block) == 0)
			block.rank = settled->items[i].rank + 1;
	*vector_push(settled) = block;
	return block;
}

/* Finds the homes of those blocks of one line that have these `letters`. */
static void place(const struct branch_block *blocks, size_t count, enum letters letters,
		  block_vector *settled, struct branch_block *homes)
{
	const size_t richer = settled->count;
	const struct branch_block *previous = NULL;
	size_t next = 0;

	for (size_t i = 0; i < count; i++) {
		if (blocks[i].letters != letters)
			continue;
		if (!previous || branch_block_compare_signatures(previous, &blocks[i]) != 0)
			next = 0;
		previous = &blocks[i];
		while (next < richer && !could_be_written_as(&settled->items[next], &blocks[i]))
			next++;
		homes[i] = next < richer ? settled->items[next++] : settle(settled, blocks[i]);
	}
	vector_sort(settled, compare_blocks);
}

/* For each block of `all`, the block that it is to be added to. */
static const struct branch_block *find_homes(const struct block_list *all, struct arena *arena)
{
	struct branch_block *const homes = arena_array(arena, struct branch_block, all->count);
	block_vector settled = { 0 };

	for (size_t first = 0, end = 0; first < all->count; first = end) {
		while (end < all->count && all->items[end].line == all->items[first].line)
			end++;
		settled.count = 0;
		for (enum letters letters = LETTERS_ALL; letters <= LETTERS_NONE; letters++)
			place(all->items + first, end - first, letters, &settled, homes + first);
	}
	vector_free(&settled);
	return homes;
}

/* The counts of `block` under the key, kinds and labels of `home`. */
static struct branch_block move(const struct branch_block *block, struct branch_block home,
				struct arena *arena)
{
	struct branch *const branches = arena_array(arena, struct branch, home.count);

	for (uint32_t i = 0, k = 0; i < home.count; i++) {
		branches[i] = has_counterpart(&home, i, block)
				      ? block->branches[k++]
				      : (struct branch){ .excluded = true };
		branches[i].kind = home.branches[i].kind;
	}
	home.branches = branches;
	return home;
}

static bool is_of_clang(const struct branch_block *block, bool from_fragments)
{
	return block->compiler == BY_CLANG ||
	       (from_fragments && block->compiler == BY_UNKNOWN_COMPILER &&
		branch_block_is_plain(block));
}

void letters_pair_compilers(struct source_group *group, bool from_fragments)
{
	const struct block_list all = group_sum(group).blocks[BLOCK_BRANCHES];
	struct table lone = {
		0
	}; /* clang's blocks that did not add up with one of GCC's, by line and size */

	/* Among the blocks of one line and size, the plain ones come first. */
	for (size_t i = 1; i < all.count; i++) {
		struct branch_block *const block = &all.items[i];

		if (block[-1].line == block->line && block[-1].count == block->count &&
		    is_of_clang(&block[-1], from_fragments) && !branch_block_is_plain(block))
			*table_enter(&lone, group->arena, hash_pair(block->line, block->count),
				     NULL, NULL) = block;
	}
	for (size_t i = 0; lone.count > 0 && i < group->count; i++) {
		struct block_list *const blocks = &group->sources[i].blocks[BLOCK_BRANCHES];

		for (struct branch_block *block = blocks->items;
		     block < blocks->items + blocks->count; block++)
			if (is_of_clang(block, from_fragments) &&
			    table_find(&lone, hash_pair(block->line, block->count), NULL, NULL))
				block->letters = LETTERS_NONE;
		sort_array(blocks->items, blocks->count, sizeof(*blocks->items), compare_blocks);
	}
	if (lone.count > 0)
		letters_pair(group);
}

void letters_pair(struct source_group *group)
{
	if (!is_mixed(group))
		return;

	const struct block_list all = group_sum(group).blocks[BLOCK_BRANCHES];
	const struct branch_block *const homes = find_homes(&all, group->arena);

	for (size_t i = 0; i < group->count; i++) {
		struct block_list *const blocks = &group->sources[i].blocks[BLOCK_BRANCHES];
		struct coverage *const paired = coverage_new(group->arena, &group->sources[i].key);

		for (size_t k = 0; k < blocks->count; k++) {
			const struct branch_block *const found =
				bsearch(&blocks->items[k], all.items, all.count, sizeof(*found),
					compare_blocks);
			const struct branch_block moved =
				move(&blocks->items[k], homes[found - all.items], group->arena);

			coverage_add_block(paired, &moved);
		}
		*blocks = coverage_to_source(paired).blocks[BLOCK_BRANCHES];
	}
}
