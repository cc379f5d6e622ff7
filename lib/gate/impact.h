/* Which functions of a C or C++ file a change touches, from the tokens of its old and new text.
 *
 * Comments and layout are no change. Whatever could have an effect without one of the old functions
 * being run, such as a macro, a type or a new overload, makes the impact unknown. */
#ifndef COVFOLD_GATE_IMPACT_H
#define COVFOLD_GATE_IMPACT_H

#include "base/arena.h"
#include "model/line_set.h"

/* Zero it to begin. */
struct impact {
	const char *unknown;                 /* why, or NULL */
	uint32_t line;                       /* of the cause, in the new text where it has one */
	VECTOR(struct line_range) functions; /* as they lie in the old text */
};

/* `is_plain_c` says that the language has no overloads. */
void impact_find(struct span old_text, struct span new_text, bool is_plain_c, struct arena *arena,
		 struct impact *impact);

#endif
