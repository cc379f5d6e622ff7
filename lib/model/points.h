/* Numbers the points of a source: its lines, then its branches, conditions and functions. The data
 * of each test can then be held against arrays that run over the sum of all tests. */
#ifndef COVFOLD_MODEL_POINTS_H
#define COVFOLD_MODEL_POINTS_H

#include "base/arena.h"
#include "model/source.h"

struct points {
	const struct source *sum;
	const size_t *first_of_block[BLOCK_TYPES]; /* parallel to the sum's blocks */
	size_t first_function;
	size_t count;
};

struct points points_of(const struct source *sum, struct arena *arena);

/* Where the sum has a record of one of its parts. `guess` is an index to try first. */
size_t points_find_line(const struct points *points, uint32_t line, size_t guess);
size_t points_find_block(const struct points *points, const struct branch_block *block,
			 size_t guess);
size_t points_find_function(const struct points *points, const struct function *function,
			    size_t guess);

typedef void point_visitor(void *context, size_t point, bool is_hit);

/* Visits the points of `part` that are not excluded, of those below the number `end`. That is the
 * sum's `line_count`, or `first_function`, or `count`. */
void points_visit(const struct points *points, const struct source *part, size_t end,
		  point_visitor *visit, void *context);

#endif
