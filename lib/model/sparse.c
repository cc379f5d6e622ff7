#include "model/sparse.h"

#include "model/points.h"
#include "model/region.h"

static void *copy_of(struct arena *arena, const void *items, size_t count, size_t size)
{
	return count ? memcpy(arena_alloc(arena, array_size(count, size)), items, count * size)
		     : NULL;
}

/* Counts that do not add up can leave a taken branch on a line with no count. */
static bool has_taken_branch(const struct source *source, uint32_t line)
{
	for (const struct block_list *blocks = source->blocks;
	     blocks < source->blocks + BLOCK_TYPES; blocks++)
		for (size_t i = blocks->count ? block_list_find(blocks, line) : 0;
		     i < blocks->count && blocks->items[i].line == line; i++)
			if (branch_block_is_hit(&blocks->items[i]))
				return true;
	return false;
}

static bool has_run(const struct source *source, const struct line *line)
{
	return line->count > 0 || has_taken_branch(source, line->number);
}

/* Thinning out. `source` is edited in place, and then copied. */

static void thin_out_lines(struct source *source, struct coverage *seen)
{
	struct line_page *page = NULL;
	size_t kept = 0;

	for (size_t i = 0; i < source->line_count; i++) {
		const struct line line = source->lines[i];
		const uint32_t slot = line.number % LINES_PER_PAGE;

		if (!page || page->first != line.number - slot)
			page = coverage_page(seen, line.number - slot);
		if (has_run(source, &line) || !(page->present >> slot & 1))
			source->lines[kept++] = line;
		page->present |= UINT32_C(1) << slot;
	}
	source->line_count = kept;
}

static bool is_blank_block(const struct branch_block *block)
{
	for (uint32_t i = 0; i < block->count; i++)
		if (block->branches[i].taken > 0 || block->branches[i].evaluated ||
		    block->branches[i].excluded)
			return false;
	return true;
}

/* The blocks of a line are kept or dropped together, because their order says what they are. */
static void thin_out_blocks(struct source *source, enum block_type type, struct coverage *seen,
			    struct arena *arena)
{
	struct block_list *const blocks = &source->blocks[type];
	size_t kept = 0;

	for (size_t first = 0, end = 0; first < blocks->count; first = end) {
		const uint32_t line = blocks->items[first].line;
		const uint32_t known = seen->blocks[type].table.count;
		bool is_needed = source_line(source, line) != NULL;

		for (; end < blocks->count && blocks->items[end].line == line; end++) {
			is_needed |= !is_blank_block(&blocks->items[end]);
			coverage_add_block(seen, &blocks->items[end]);
		}
		for (size_t i = first;
		     (is_needed || seen->blocks[type].table.count > known) && i < end; i++) {
			struct branch_block block = blocks->items[i];

			block.branches = copy_of(arena, block.branches, block.count,
						 sizeof(*block.branches));
			block.labels.data = copy_of(arena, block.labels.data, block.labels.size, 1);
			blocks->items[kept++] = block;
		}
	}
	*blocks = (struct block_list){ copy_of(arena, blocks->items, kept, sizeof(*blocks->items)),
				       kept };
}

/* All the tests share one copy of a function's name. */
static void thin_out_functions(struct source *source, struct coverage *seen)
{
	size_t kept = 0;

	for (size_t i = 0; i < source->function_count; i++) {
		struct function function = source->functions[i];
		const uint32_t known = seen->functions.table.count;
		const struct function *const shared = coverage_add_function(seen, &function);

		function.name = shared->name;
		if (function.count > 0 || seen->functions.table.count > known)
			source->functions[kept++] = function;
	}
	source->function_count = kept;
}

static struct claim copy_claim(struct claim claim, struct arena *arena)
{
	return (struct claim){ claim.text.size ? arena_copy(arena, claim.text) : claim.text,
			       claim.input };
}

struct source sparse_thin_out(const struct source *source, struct coverage *seen)
{
	struct arena *const arena = seen->arena;
	struct source thin = *source;

	thin_out_lines(&thin, seen);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		thin_out_blocks(&thin, type, seen, arena);
	thin_out_functions(&thin, seen);
	for (size_t i = 0; i < thin.checksum_count; i++)
		coverage_add_checksum(seen, &thin.checksums[i]);
	thin.checksum_count = 0;
	thin.version = (struct claims){ copy_claim(thin.version.least, arena),
					copy_claim(thin.version.greatest, arena) };
	thin.stamp = (struct claims){ copy_claim(thin.stamp.least, arena),
				      copy_claim(thin.stamp.greatest, arena) };
	if (thin.spelling.size > 0)
		thin.spelling = arena_copy(arena, thin.spelling);
	thin.lines = copy_of(arena, thin.lines, thin.line_count, sizeof(*thin.lines));
	thin.functions =
		copy_of(arena, thin.functions, thin.function_count, sizeof(*thin.functions));
	thin.thrown_lines =
		copy_of(arena, thin.thrown_lines, thin.thrown_count, sizeof(*thin.thrown_lines));
	thin.pruned = copy_of(arena, thin.pruned, thin.pruned_count, sizeof(*thin.pruned));
	thin.regions = copy_of(arena, thin.regions, thin.region_count, sizeof(*thin.regions));
	for (size_t i = 0; i < thin.region_count; i++)
		thin.regions[i].vector.data =
			copy_of(arena, thin.regions[i].vector.data, thin.regions[i].vector.size, 1);
	return thin;
}

/* Arranging */

struct arrangement {
	struct points points;
	struct arena *arena;
	uint64_t *given;     /* by point: the count that the tests have, together */
	bool *is_given;      /* by point: a test has the record */
	bool *was_evaluated; /* by point: a test has the branch as evaluated */
	VECTOR(struct branch_block) blocks;
};

static void give(const struct arrangement *arrangement, size_t point, uint64_t count)
{
	arrangement->given[point] = add_saturating(arrangement->given[point], count);
	arrangement->is_given[point] = true;
}

/* Returns the sum's blocks on the lines of `hits`, with the counts that `test` has. */
static struct block_list blocks_of_test(struct arrangement *arrangement, const struct source *test,
					const struct source *hits, enum block_type type)
{
	const struct block_list *const all = &arrangement->points.sum->blocks[type];
	const struct block_list *const own = &test->blocks[type];
	size_t next = 0;

	arrangement->blocks.count = 0;
	for (size_t i = 0; all->count > 0 && i < hits->line_count; i++) {
		const uint32_t line = hits->lines[i].number;

		for (size_t at = block_list_find(all, line);
		     at < all->count && all->items[at].line == line; at++) {
			struct branch_block block = all->items[at];
			int order = 1;

			while (next < own->count &&
			       (order = compare_blocks(&own->items[next], &block)) < 0)
				next++;
			block.branches = copy_of(arrangement->arena, block.branches, block.count,
						 sizeof(*block.branches));
			for (uint32_t k = 0; k < block.count; k++) {
				const size_t point =
					arrangement->points.first_of_block[type][at] + k;

				block.branches[k].taken =
					order == 0 ? own->items[next].branches[k].taken : 0;
				block.branches[k].evaluated =
					order == 0 && own->items[next].branches[k].evaluated;
				give(arrangement, point, block.branches[k].taken);
				arrangement->was_evaluated[point] |= block.branches[k].evaluated;
			}
			*vector_push(&arrangement->blocks) = block;
		}
	}
	return (struct block_list){ copy_of(arrangement->arena, arrangement->blocks.items,
					    arrangement->blocks.count, sizeof(struct branch_block)),
				    arrangement->blocks.count };
}

static struct source begin_source(const struct source *sum, struct span test)
{
	return (struct source){ .key = { .path = sum->key.path, .test = test },
				.version = sum->version,
				.checksums = sum->checksums,
				.checksum_count = sum->checksum_count };
}

static struct source hits_of_test(struct arrangement *arrangement, const struct source *test)
{
	const struct points *const points = &arrangement->points;
	struct source hits = begin_source(points->sum, test->key.test);

	hits.lines = arena_array(arrangement->arena, struct line, test->line_count);
	for (size_t i = 0, at = 0; i < test->line_count; i++, at++) {
		at = points_find_line(points, test->lines[i].number, at);
		if (has_run(test, &test->lines[i])) {
			hits.lines[hits.line_count++] = test->lines[i];
			give(arrangement, at, test->lines[i].count);
		}
	}
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		hits.blocks[type] = blocks_of_test(arrangement, test, &hits, type);
	hits.functions = arena_array(arrangement->arena, struct function, test->function_count);
	for (size_t i = 0, at = 0; i < test->function_count; i++, at++) {
		at = points_find_function(points, &test->functions[i], at);
		if (test->functions[i].count > 0) {
			hits.functions[hits.function_count] = points->sum->functions[at];
			hits.functions[hits.function_count++].count = test->functions[i].count;
			give(arrangement, points->first_function + at, test->functions[i].count);
		}
	}
	return hits;
}

/* Takes what the tests have off *count. Returns true if the record is still needed. */
static bool take_given(const struct arrangement *arrangement, size_t point, uint64_t *count)
{
	*count = subtract_saturating(*count, arrangement->given[point]);
	return *count > 0 || !arrangement->is_given[point];
}

static struct block_list blocks_left(const struct arrangement *arrangement, enum block_type type)
{
	const struct block_list *const all = &arrangement->points.sum->blocks[type];
	struct block_list left = { arena_array(arrangement->arena, struct branch_block, all->count),
				   0 };

	for (size_t first = 0, end = 0; first < all->count; first = end) {
		bool is_needed = false;

		for (; end < all->count && all->items[end].line == all->items[first].line; end++) {
			struct branch_block block = all->items[end];

			block.branches = copy_of(arrangement->arena, block.branches, block.count,
						 sizeof(*block.branches));
			for (uint32_t k = 0; k < block.count; k++) {
				const size_t point =
					arrangement->points.first_of_block[type][end] + k;

				is_needed |=
					take_given(arrangement, point, &block.branches[k].taken) ||
					(block.branches[k].evaluated &&
					 !arrangement->was_evaluated[point]);
			}
			left.items[left.count + end - first] = block;
		}
		left.count += is_needed ? end - first : 0;
	}
	return left;
}

static struct source what_is_left(const struct arrangement *arrangement)
{
	const struct source *const sum = arrangement->points.sum;
	struct source left = begin_source(sum, SPAN(""));

	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		left.blocks[type] = blocks_left(arrangement, type);
	left.lines = arena_array(arrangement->arena, struct line, sum->line_count);
	for (size_t i = 0; i < sum->line_count; i++) {
		struct line line = sum->lines[i];

		if (take_given(arrangement, i, &line.count) ||
		    block_list_has(&left.blocks[BLOCK_BRANCHES], line.number) ||
		    block_list_has(&left.blocks[BLOCK_CONDITIONS], line.number))
			left.lines[left.line_count++] = line;
	}
	left.functions = arena_array(arrangement->arena, struct function, sum->function_count);
	for (size_t i = 0; i < sum->function_count; i++) {
		struct function function = sum->functions[i];

		if (take_given(arrangement, arrangement->points.first_function + i,
			       &function.count))
			left.functions[left.function_count++] = function;
	}
	return left;
}

struct source_group sparse_arrange(const struct source_group *group, const struct source *sum)
{
	struct arena *const arena = group->arena;
	const struct points points = points_of(sum, arena);
	struct arrangement arrangement = { points, arena,
					   arena_zeroed(arena, uint64_t, points.count),
					   arena_zeroed(arena, bool, points.count),
					   .was_evaluated =
						   arena_zeroed(arena, bool, points.count) };
	struct source_group arranged = { arena_array(arena, struct source, group->count + 1), 1,
					 .arena = arena };

	for (size_t i = 0; i < group->count; i++)
		if (group->sources[i].key.test.size > 0)
			arranged.sources[arranged.count++] =
				hits_of_test(&arrangement, &group->sources[i]);
	arranged.sources[0] = what_is_left(&arrangement);
	vector_free(&arrangement.blocks);
	group_drop_empty(&arranged);
	return arranged;
}
