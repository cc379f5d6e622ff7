/* Sets of line numbers, as ascending ranges. A zeroed set is empty. */
#ifndef COVFOLD_MODEL_LINE_SET_H
#define COVFOLD_MODEL_LINE_SET_H

#include "base/vector.h"

struct line_range {
	uint32_t first;
	uint32_t last;
};

typedef VECTOR(struct line_range) line_set;

/* No range may begin before one that was added earlier. */
void line_set_add(line_set *set, uint32_t first, uint32_t last);

/* `set` is a line_set; it has no type so that this can serve as a callback. */
bool line_set_has(const void *set, uint32_t line);

#endif
