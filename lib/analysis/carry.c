/* Lays the counts of the tests that did not run again on the records of the new build. */
#include "analysis/analyser.h"
#include "model/coverage.h"
#include "model/test_name.h"

/* Instances may have come or gone, and with them the name that stands for them all. */
static const struct function *find_function(const struct source *shape, const struct function *old)
{
	const size_t first = source_find_function(shape, old->start_line);

	if (first == shape->function_count || shape->functions[first].start_line != old->start_line)
		return NULL;

	const size_t end = source_end_of_aliases(shape, first);

	return end - first == 1 ? &shape->functions[first]
				: bsearch(old, shape->functions + first, end - first, sizeof(*old),
					  compare_functions);
}

/* A tracefile may have left out the excluded branches. */
static bool has_counterparts(const struct branch_block *home, const struct branch_block *old)
{
	return old->count == home->count || old->count == branch_block_ratio(home).found;
}

static void carry_block(const struct branch_block *home, const struct branch_block *old,
			struct coverage *hits)
{
	struct branch_block block = *home;

	block.branches = arena_array(hits->arena, struct branch, block.count);
	for (uint32_t i = 0, k = 0; i < block.count; i++) {
		const struct branch none = { 0 };
		const struct branch *const counted =
			old->count == home->count || !home->branches[i].excluded
				? &old->branches[k++]
				: &none;

		block.branches[i] = home->branches[i];
		block.branches[i].taken = counted->taken;
		block.branches[i].evaluated = counted->evaluated;
	}
	coverage_add_block(hits, &block);
}

/* The blocks of a line pair up in their order, among those of one size. */
static void carry_blocks(const struct block_list *shape, const struct block_list *old,
			 struct coverage *hits)
{
	for (size_t i = 0, next = 0; i < old->count; i++) {
		const struct branch_block *const block = &old->items[i];

		if (i == 0 || block[-1].line != block->line || block[-1].count != block->count)
			next = block_list_find(shape, block->line);
		while (next < shape->count && shape->items[next].line == block->line &&
		       !has_counterparts(&shape->items[next], block))
			next++;
		if (next < shape->count && shape->items[next].line == block->line)
			carry_block(&shape->items[next++], block, hits);
	}
}

static struct source carry_test(const struct source *shape, const struct source *old,
				struct arena *arena)
{
	struct coverage *const hits = coverage_new(arena, &old->key);

	for (size_t i = 0; i < old->line_count; i++)
		if (source_line(shape, old->lines[i].number))
			coverage_add_line(hits, old->lines[i].number, old->lines[i].count);
	for (size_t i = 0; i < old->function_count; i++) {
		const struct function *const home = find_function(shape, &old->functions[i]);

		if (home)
			coverage_add_function(hits, &(struct function){ home->name, home->name_hash,
									old->functions[i].count,
									home->start_line,
									home->end_line });
	}
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		carry_blocks(&shape->blocks[type], &old->blocks[type], hits);
	return coverage_to_source(hits);
}

void carry_tests(const struct analysis *analysis, struct source_group *group,
		 const struct source_group *carried)
{
	const struct test_list *const wanted = &analysis->workings->analyser->carried->tests;
	const struct source shape = group_sum(group);
	struct source *const sources =
		arena_array(group->arena, struct source, group->count + carried->count);

	group->sources = memcpy(sources, group->sources, group->count * sizeof(*sources));
	group->instance_count = 0; /* the carried tests do not tell the instances apart */
	for (size_t i = 0; i < carried->count; i++)
		if (test_list_find(wanted, carried->sources[i].key.test))
			sources[group->count++] =
				carry_test(&shape, &carried->sources[i], group->arena);
	group_join_equal_keys(group);
	group_drop_empty(group);
}
