/* What a build knows of a branch beyond its count: where it leads. A tracefile has no place for it.
 *
 * Only the reader of units has the flow graph, and only the reduce has the text. A route carries
 * just enough of the graph to find the condition that a branch belongs to. It holds no block
 * numbers, so that the instances of a template agree on it.
 *
 * A *test* is a block with several ordinary arcs. Those of one function on one line are numbered
 * from 0, in the order of their branches. */
#ifndef COVFOLD_MODEL_ROUTE_H
#define COVFOLD_MODEL_ROUTE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* What a branch says of its condition. */
enum sense {
	SENSE_TRUE,
	SENSE_FALSE,
	SENSE_EITHER, /* one of those */
	SENSE_INNER,  /* nothing, as it is within a macro */
};

enum branch_target {
	TARGET_UNKNOWN,
	TARGET_LINE,       /* of the same source */
	TARGET_DEAD_END,   /* the same, to a call that never returns */
	TARGET_RETURN,     /* out of the function */
	TARGET_AFTER_CALL, /* a call that may throw returns */
	TARGET_THROW,      /* it throws */
	TARGET_TRUE,       /* from LLVM's regions: a condition holds */
	TARGET_FALSE,
	TARGET_UNCERTAIN, /* it has no line, or the branches that were added up disagree */
};

/* A route of a function that never ran has none of these, and yields to any other. */
enum route_trait {
	ROUTE_TRACED = 1,  /* its graph follows the source, and all the rest is set */
	ROUTE_BLURRED = 2, /* it does not, as in an optimised build; this stands alone */
	ROUTE_STARTS_TEST = 4,
	ROUTE_IS_FIRST = 8,  /* of its test, in the order of the compiler */
	ROUTE_IS_LOCAL = 16, /* in a lambda, or a method of a local class */

	/* These may differ between instances. */
	ROUTE_GOES_BACK = 32,    /* round a loop, before the next test */
	ROUTE_CALLS = 64,        /* the block that it lands in ends in a call */
	ROUTE_KEEPS_LOOPS = 128, /* the compiler never inverts the test of a loop */
};

enum { ROUTE_IN_MACRO = ROUTE_IS_LOCAL }; /* the one trait of a region's */

enum { NO_TEST = UINT8_MAX, NO_LANDING = UINT8_MAX };

/* It is packed so that a branch stays at 16 bytes. Lines count from that of the branch. */
struct __attribute__((packed)) route {
	uint8_t target; /* an enum branch_target */
	uint8_t traits; /* enum route_trait */
	union __attribute__((packed)) {
		struct __attribute__((packed)) {
			int16_t line;
			uint8_t landing;   /* tells apart the blocks that begin on that line */
			int8_t next_line;  /* of the first test that control then comes to */
			uint8_t next_test; /* or NO_TEST */
		};

		/* For TARGET_TRUE and TARGET_FALSE. Either column is 0 if it is not known. */
		struct __attribute__((packed)) {
			uint16_t column;
			uint16_t end_column; /* not known for a condition within a macro */
			uint8_t more_lines;
		};
	};
};

static inline bool route_has_line(const struct route *route)
{
	return route->target == TARGET_LINE || route->target == TARGET_DEAD_END;
}

static inline uint32_t line_moved(uint32_t line, int32_t distance)
{
	return (uint32_t)(line + (int64_t)distance);
}

/* Where the route of a branch on `line` leads, or 0. */
static inline uint32_t route_line(const struct route *route, uint32_t line)
{
	return route_has_line(route) ? line_moved(line, route->line) : 0;
}

/* Keeps what two routes that are known, and differ, have in common. */
void route_blend(struct route *sum, const struct route *more);

/* It is commutative and associative. */
static inline void route_add(struct route *sum, const struct route *more)
{
	if (more->target == TARGET_UNKNOWN || memcmp(sum, more, sizeof(*sum)) == 0)
		return;
	if (sum->target == TARGET_UNKNOWN)
		*sum = *more;
	else
		route_blend(sum, more);
}

#endif
