/* How often one function ran one line: the times that control came into the line's attached
 * blocks from elsewhere, plus the turns of the loops among them. */
#ifndef COVFOLD_GCOV_LINE_COUNT_H
#define COVFOLD_GCOV_LINE_COUNT_H

#include "gcov/flow.h"
#include "gcov/layout.h"
#include "gcov/loops.h"

/* Working memory, kept from one call to the next. Zero it to begin. */
struct line_counter {
	VECTOR(struct line_member) members; /* by block */
	VECTOR(uint32_t) blocks;            /* those of the line, each once */
	struct loop_graph loops;
};

/* `lead` is the function's first attachment to the record, and `flow` its solved flow. */
uint64_t line_count(struct line_counter *counter, const struct layout *layout, uint32_t lead,
		    const struct flow *flow, enum counting_rules rules);

void line_counter_free(struct line_counter *counter);

#endif
