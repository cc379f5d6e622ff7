#include "model/points.h"

#include <assert.h>
#include <stdlib.h>

struct points points_of(const struct source *sum, struct arena *arena)
{
	struct points points = { .sum = sum, .count = sum->line_count };

	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		size_t *const firsts = arena_array(arena, size_t, sum->blocks[type].count);

		for (size_t i = 0; i < sum->blocks[type].count; i++) {
			firsts[i] = points.count;
			points.count += sum->blocks[type].items[i].count;
		}
		points.first_of_block[type] = firsts;
	}
	points.first_function = points.count;
	points.count += sum->function_count;
	return points;
}

size_t points_find_line(const struct points *points, uint32_t line, size_t guess)
{
	const struct source *const sum = points->sum;

	return guess < sum->line_count && sum->lines[guess].number == line
		       ? guess
		       : source_find_line(sum, line);
}

static size_t find(const void *key, const void *items, size_t count, size_t size, size_t guess,
		   int (*compare)(const void *, const void *))
{
	if (guess < count && compare(key, (const char *)items + guess * size) == 0)
		return guess;

	const char *const found = bsearch(key, items, count, size, compare);

	assert(found);
	return (size_t)(found - (const char *)items) / size;
}

size_t points_find_block(const struct points *points, const struct branch_block *block,
			 size_t guess)
{
	const struct block_list *const all = &points->sum->blocks[block->type];

	return find(block, all->items, all->count, sizeof(*block), guess, compare_blocks);
}

size_t points_find_function(const struct points *points, const struct function *function,
			    size_t guess)
{
	return find(function, points->sum->functions, points->sum->function_count,
		    sizeof(*function), guess, compare_functions);
}

void points_visit(const struct points *points, const struct source *part, size_t end,
		  point_visitor *visit, void *context)
{
	for (size_t i = 0, at = 0; i < part->line_count; i++, at++) {
		at = points_find_line(points, part->lines[i].number, at);
		visit(context, at, part->lines[i].count > 0);
	}
	for (enum block_type type = 0; end > points->sum->line_count && type < BLOCK_TYPES;
	     type++) {
		for (size_t i = 0, at = 0; i < part->blocks[type].count; i++, at++) {
			const struct branch_block *const block = &part->blocks[type].items[i];

			at = points_find_block(points, block, at);
			for (uint32_t k = 0; k < block->count; k++)
				if (!points->sum->blocks[type].items[at].branches[k].excluded)
					visit(context, points->first_of_block[type][at] + k,
					      block->branches[k].taken > 0);
		}
	}
	for (size_t i = 0, at = 0; end > points->first_function && i < part->function_count;
	     i++, at++) {
		at = points_find_function(points, &part->functions[i], at);
		visit(context, points->first_function + at, part->functions[i].count > 0);
	}
}
