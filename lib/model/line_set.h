/* Sets of line numbers, as ascending ranges. A zeroed set is empty. */
#ifndef COVFOLD_MODEL_LINE_SET_H
#define COVFOLD_MODEL_LINE_SET_H

#include "base/vector.h"

struct line_range {
	uint32_t first;
	uint32_t last;
};

typedef VECTOR(struct line_range) line_set;

/* A range must not end before the latest begins. Those that it reaches back into are joined with
 * it. */
void line_set_add(line_set *set, uint32_t first, uint32_t last);

/* `set` is a line_set. It is untyped so that this function can be used as a callback. */
bool line_set_has(const void *set, uint32_t line);

#endif
