/* The coverage of one source file while it is being added up.
 *
 * Every addition is commutative and associative, so the result depends neither on the order of
 * the inputs nor on how they were grouped among workers and runs. Anything without that property
 * belongs to the finishing step, which works on a struct source.
 *
 * Additions copy what they keep into the coverage's arena. */
#ifndef COVFOLD_MODEL_COVERAGE_H
#define COVFOLD_MODEL_COVERAGE_H

#include "base/number.h"
#include "base/table.h"
#include "model/source.h"

enum { LINES_PER_PAGE = 32 };

/* Lines are dense within a page and sparse between pages, so `#line 2000000000` costs one. */
struct line_page {
	uint32_t first;   /* a multiple of LINES_PER_PAGE */
	uint32_t present; /* one bit a line */
	uint64_t *counts; /* one a line; NULL while all are 0, as in most pages of a large tree */
};

/* It stands just before its item. */
struct trail_mark {
	struct trail_mark *next;
};

/* Inputs mostly list a source's records in the same order. So each item remembers which came
 * after it the first time, and that one is tried before the table: it lies next in memory too. */
struct trail {
	struct table table;
	struct trail_mark *first;
	struct trail_mark *latest; /* the item that was added to last */
	struct trail_mark *newest;
};

struct coverage {
	struct source_key key;
	struct arena *arena;
	struct line_page *latest_page;
	struct trail pages;               /* struct line_page */
	struct trail functions;           /* struct function, by start line and name */
	struct trail blocks[BLOCK_TYPES]; /* struct branch_block, by all that sorts them */
	struct trail fingerprints;
};

/* The items in the order of their arrival. Begin with NULL; NULL follows the last. */
static inline const void *trail_next(const struct trail *trail, const void *item)
{
	const struct trail_mark *const mark =
		item ? ((const struct trail_mark *)item - 1)->next : trail->first;

	if (!mark)
		return NULL;
	__builtin_prefetch(mark->next);
	return mark + 1;
}

struct coverage *coverage_new(struct arena *arena, const struct source_key *key);

/* The page for the lines from `first`, made if need be. */
struct line_page *coverage_page(struct coverage *coverage, uint32_t first);

static inline void coverage_add_line(struct coverage *coverage, uint32_t line, uint64_t count)
{
	const uint32_t slot = line % LINES_PER_PAGE;
	struct line_page *page = coverage->latest_page;

	if (!page || page->first != line - slot)
		page = coverage_page(coverage, line - slot);
	page->present |= UINT32_C(1) << slot;
	if (count == 0)
		return;
	if (!page->counts)
		page->counts = arena_zeroed(coverage->arena, uint64_t, LINES_PER_PAGE);
	page->counts[slot] = add_saturating(page->counts[slot], count);
}

/* Counts add up, and the largest end line wins. */
void coverage_add_function(struct coverage *coverage, const struct function *function);

/* Only a hint: starts to fetch what adding that function will need. */
void coverage_expect_function(const struct coverage *coverage, struct span name, uint64_t name_hash,
			      uint32_t start_line);

/* Branches add up by position. The smallest list of labels wins. */
void coverage_add_block(struct coverage *coverage, const struct branch_block *block);

/* Keeps the least and the greatest claim, each from the first input that made it. */
void coverage_add_fingerprint(struct coverage *coverage, const struct fingerprint *fingerprint);

void coverage_add_source(struct coverage *coverage, const struct source *source);

/* The sorted form. It lives in the coverage's arena and shares its names and branches, so
 * nothing more may be added. */
struct source coverage_to_source(const struct coverage *coverage);

#endif
