/* The copies of other functions that a compiler has inlined into one, as GCC does for always_inline
 * even without optimisation. Each copy is an instance of its function's code. */
#ifndef COVFOLD_GCOV_COPIES_H
#define COVFOLD_GCOV_COPIES_H

#include "gcov/object.h"

struct copied_block {
	uint32_t
		record; /* for a test in a copy, that of its line; NO_INDEX if that is not wanted */
	uint32_t copy;  /* tells the copies of a line apart; 0 unless the block is a test in one */
};

/* Whether the line lies outside the function's own text. GCC notes a lambda as ending where it
 * starts. */
static inline bool is_foreign(const struct notes_function *function, uint32_t file, uint32_t line)
{
	return file != function->file || line < function->start_line ||
	       (function->end_line > function->start_line && line > function->end_line);
}

bool lists_foreign_lines(const struct notes_function *function, const struct mention *mentions);

/* By block, in the object's arena; or NULL if the function, which must be prepared, has no copies.
 */
const struct copied_block *copies_find(const struct object *object, uint32_t index);

#endif
