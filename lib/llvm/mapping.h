/* The mapping of one function: the regions of its source, and how counters give their counts. */
#ifndef COVFOLD_LLVM_MAPPING_H
#define COVFOLD_LLVM_MAPPING_H

#include "base/cursor.h"
#include "base/vector.h"
#include "model/region.h"

/* A reference is a number times 4, plus one of these. */
enum reference_tag { REFER_ZERO, REFER_COUNTER, REFER_DIFFERENCE, REFER_SUM, REFERENCE_TAGS };

enum mapped_kind {
	MAPPED_CODE = REGION_CODE,
	MAPPED_EXPANSION = REGION_EXPANSION,
	MAPPED_SKIPPED = REGION_SKIPPED,
	MAPPED_GAP = REGION_GAP,
	MAPPED_BRANCH,
	MAPPED_CONDITION, /* a branch that is a term of a decision */
	MAPPED_DECISION,
};

/* As the next condition, it ends the decision. */
#define NO_CONDITION UINT32_MAX

struct mapped_region {
	struct position start;
	struct position end;
	enum mapped_kind kind;
	uint32_t view;
	uint32_t references[2]; /* a branch has one for true, and one for false */
	union {
		uint32_t expanded_view;
		struct {
			uint32_t bitmap_index;
			uint32_t conditions;
		} decision;
		struct {
			uint32_t id;
			uint32_t next[2]; /* if true, and if false */
		} condition;
	};
};

/* A file as the function sees it. Each use of a macro, and each #include in its body, has its own.
 */
struct view {
	uint32_t file;  /* the index in the table of files */
	uint32_t first; /* its regions */
	uint32_t end;

	bool is_expanded;    /* by a region of another view */
	uint32_t root;       /* the view that holds the outermost use; or else itself */
	struct position use; /* where that use begins */
	uint64_t chain;      /* a hash of the uses that lead here */
};

struct expression {
	uint32_t references[2];
	uint64_t values[2];
	uint8_t visits; /* while the order is worked out */
};

typedef VECTOR(uint32_t) index_list;

/* Zero it to begin. It can be used for one function after another. */
struct mapping {
	VECTOR(struct view) views;
	VECTOR(struct mapped_region) regions; /* by view */
	VECTOR(struct expression) expressions;
	index_list order;       /* of the expressions in use, each after those that it needs */
	uint32_t counter_count; /* how many the regions need */
	bool has_decisions;

	const uint64_t *counters;
	index_list work;
};

/* Whether the bytes stand for a function that a translation unit saw but did not emit. */
bool mapping_is_placeholder(struct span bytes, uint64_t flow_hash);

/* Returns what is wrong with the bytes, or NULL. `file_count` is the size of the table of files. */
const char *mapping_read(struct mapping *mapping, struct span bytes, size_t file_count);

/* Takes at least mapping->counter_count counters, or NULL if all are 0. */
void mapping_evaluate(struct mapping *mapping, const uint64_t *counters);

/* After that: the count that a reference stands for. It wraps around. */
static inline uint64_t mapping_count(const struct mapping *mapping, uint32_t reference)
{
	const uint32_t number = reference / REFERENCE_TAGS;
	const enum reference_tag tag = reference % REFERENCE_TAGS;

	if (!mapping->counters || tag == REFER_ZERO)
		return 0;
	if (tag == REFER_COUNTER)
		return mapping->counters[number];

	const uint64_t *const values = mapping->expressions.items[number].values;

	return tag == REFER_SUM ? values[0] + values[1] : values[0] - values[1];
}

/* Where a region shows in the root of its view: at its start, or at the use of its macro. */
static inline struct position mapping_place(const struct mapping *mapping,
					    const struct mapped_region *region)
{
	const struct view *const view = &mapping->views.items[region->view];

	return view->is_expanded ? view->use : region->start;
}

/* Tells apart the regions that show at one place. Fragments hold it, so it must not change. */
uint64_t mapping_site(const struct mapping *mapping, const struct mapped_region *region);

void mapping_free(struct mapping *mapping);

#endif
