/* Regions: what LLVM's source-based coverage adds up, in place of lines and branches.
 *
 * The count of a line is a maximum over regions, and a region of one program can hide one of
 * another. So lines cannot be added up between programs, but regions can. They stay regions
 * through the fold and in fragments, and become lines, branches and MC/DC groups only once all the
 * data is in. docs/llvm.md has the rules. */
#ifndef COVFOLD_MODEL_REGION_H
#define COVFOLD_MODEL_REGION_H

#include "model/coverage.h"
#include "model/problem.h"

/* Every line of a region is visited, so readers refuse later lines than this. */
enum { LAST_REGION_LINE = 4000000 };

struct position {
	uint32_t line;
	uint32_t column;
};

enum region_kind {
	/* These make lines. Of those with the same extent, only the first kind counts. `site` is
	 * the variant of their function, or 0 within a macro. */
	REGION_CODE,
	REGION_EXPANSION, /* the use of a macro */
	REGION_SKIPPED,   /* comments, blank lines, and what the preprocessor left out */
	REGION_GAP,       /* the space between two statements */

	/* Says that the function `detail`, which begins at `start`, was built as the variant
	 * `site`. That is a hash of its regions, and so differs under another #if. */
	REGION_VARIANT,

	/* For these, `start` is where the branch or decision begins, or else the outermost macro
	 * use that holds it. `site` tells apart those with the same start. */
	REGION_BRANCH, /* `end` is where it begins in its macro; `detail` is described below */
	REGION_TERM,   /* of a decision; `end` is where the term is; `detail` is its index */
	REGION_CONSTANT_TERM,
	REGION_VECTOR, /* a way through a decision that ran; `detail` identifies the function */

	REGION_KINDS
};

/* The detail of a branch has the senses that the compiler knows to be impossible. Outside macros,
 * it also has how many more lines the condition takes, and the column that it ends in. */
enum { FOLDED_TRUE = 1, FOLDED_FALSE = 2, MORE_LINES_SHIFT = 8, END_COLUMN_SHIFT = 16 };

/* All but the counts is the key. */
struct region {
	struct position start;
	struct position end; /* exclusive */
	enum region_kind kind;
	uint64_t site;
	uint64_t detail;
	struct span vector; /* T, F or - for each term, and then T or F for the outcome */

	/* The second is for the false sense of a branch. They wrap around: a count is the
	 * difference of counters, and can be negative in one run though it is not in the sum. */
	uint64_t counts[2];
};

static inline int position_compare(struct position a, struct position b)
{
	return compare_numbers((uint64_t)a.line << 32 | a.column,
			       (uint64_t)b.line << 32 | b.column);
}

static inline bool region_makes_lines(const struct region *region)
{
	return region->kind <= REGION_GAP;
}

/* Returns the sum. */
struct region *coverage_add_region(struct coverage *coverage, const struct region *region);

/* The order of a source's regions, for qsort(). It goes by their starts first. */
int compare_regions(const void *left, const void *right);

/* The last line that the regions of `source` could make a record on. */
uint32_t regions_last_line(const struct source *source);

/* Returns the lines, branches and MC/DC groups that the regions of `source` make. It ignores
 * the pruned lines. A negative count becomes 0 and a problem. */
struct source regions_to_records(const struct source *source, struct arena *arena,
				 problem_list *problems);

/* The steps of that. They take sorted regions, none with a negative count. Those for lines have
 * been added up over their sites. */
void regions_add_lines(const struct region *regions, size_t count, struct coverage *coverage);
void regions_add_branches(const struct region *regions, size_t count, struct coverage *coverage);
void regions_add_decisions(const struct region *regions, size_t count, struct coverage *coverage,
			   problem_list *problems);

#endif
