/* MC/DC: the decisions of a function, and the ways through them that ran. */
#ifndef COVFOLD_LLVM_DECISIONS_H
#define COVFOLD_LLVM_DECISIONS_H

#include "llvm/mapping.h"

struct decision {
	const struct mapped_region *region;
	const struct mapped_region **terms; /* the first condition, then the others as they stand */
	uint32_t *term_of;                  /* by the id of a condition; NO_CONDITION if not met */
	uint32_t count;
	uint32_t met;
};

struct decision_list {
	struct decision *items;
	size_t count;
};

/* Gives each decision its conditions. Returns false if they do not add up. */
bool decisions_find(const struct mapping *mapping, struct arena *arena,
		    struct decision_list *decisions);

/* A function's bitmap has a bit for each way through each of its decisions. */
struct bitmap {
	struct span bytes;
	bool is_of_llvm_18; /* which numbers the ways otherwise */
	uint64_t ways_seen; /* in the decisions so far; 0 to begin with */
};

/* Gets each way that ran, as struct region has it. */
typedef void vector_visitor(void *visitor, struct span vector);

/* Returns false if the conditions run in a circle, or the bitmap is too small for them. */
bool decision_list_vectors(const struct decision *decision, struct bitmap *bitmap,
			   struct arena *arena, vector_visitor *visit, void *visitor);

#endif
