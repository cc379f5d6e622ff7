/* The coverage of one source file while it is being added up.
 *
 * Every addition is commutative and associative, so the result depends neither on the order of the
 * inputs nor on how they were grouped into workers and spills. Anything without that property
 * belongs to the finishing step, which works on a struct source.
 *
 * Additions copy what they keep into the coverage's arena. */
#ifndef COVFOLD_MODEL_COVERAGE_H
#define COVFOLD_MODEL_COVERAGE_H

#include "base/number.h"
#include "base/table.h"
#include "model/source.h"

enum { LINES_PER_PAGE = 32 };

/* Lines are stored in pages, and only pages with a line exist, so `#line 2000000000` costs one
 * page. */
struct line_page {
	uint32_t first;   /* a multiple of LINES_PER_PAGE */
	uint32_t present; /* one bit per line */
	uint64_t *counts; /* one per line; NULL while all are 0, as in most pages of a large tree */
};

/* The header in front of each record. It is padded so that the record is aligned on 32-bit targets
 * too. */
struct record_link {
	_Alignas(uint64_t) struct record_link *next;
};

/* A hash table of records that also links them in the order of insertion. Inputs mostly list a
 * source's records in the same order, so a lookup first tries the record after the previous one,
 * which also lies next to it in memory. */
struct record_table {
	struct table table;
	struct record_link *first;
	struct record_link *latest; /* the record that the previous lookup found */
	struct record_link *last;
};

/* Records of the source that are left in their input, to be read in the reduce. */
struct reference {
	uint64_t offset;
	uint64_t size;
	uint64_t part; /* the offset from which `line` counts */
	uint64_t line;
	uint32_t input;
	uint32_t letters; /* an enum letters: those that the input shows */
};

struct coverage {
	struct source_key key;
	struct arena *arena;
	struct line_page *latest_page;
	struct record_table pages;               /* struct line_page */
	struct record_table functions;           /* struct function, by start line and name */
	struct record_table blocks[BLOCK_TYPES]; /* struct branch_block, by its sort key */
	struct record_table checksums;
	struct record_table thrown_lines; /* struct line */
	struct record_table regions;      /* see region.h */
	struct record_table pruned;
	struct record_table references; /* only as a list */
	struct claims version;
	struct claims stamp;
	struct span spelling;
};

/* Iterates over the records in the order of insertion. Pass NULL to get the first; returns NULL
 * after the last. */
static inline const void *record_table_next(const struct record_table *records, const void *item)
{
	const struct record_link *const link =
		item ? ((const struct record_link *)item - 1)->next : records->first;

	if (!link)
		return NULL;
	__builtin_prefetch(link->next);
	return link + 1;
}

struct coverage *coverage_new(struct arena *arena, const struct source_key *key);

/* Returns the page that starts at line `first`, creating it if necessary. */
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

/* Counts add up, and the largest end line wins. Returns the sum. */
struct function *coverage_add_function(struct coverage *coverage, const struct function *function);

/* Prefetches the memory that adding this function will touch. */
void coverage_expect_function(const struct coverage *coverage, uint64_t name_hash,
			      uint32_t start_line);

/* Branches add up by position. The smallest list of labels wins. */
void coverage_add_block(struct coverage *coverage, const struct branch_block *block);

/* These keep the least and the greatest claim, each from the first input that made it. */
void coverage_add_checksum(struct coverage *coverage, const struct checksum *checksum);
void coverage_add_version(struct coverage *coverage, const struct claims *version);
void coverage_add_stamp(struct coverage *coverage, const struct claims *stamp);

void coverage_add_thrown_line(struct coverage *coverage, struct line line);
void coverage_add_pruned(struct coverage *coverage, struct pruned_lines pruned);

void coverage_add_reference(struct coverage *coverage, const struct reference *reference);

/* Whether it has any records but references. */
bool coverage_has_records(const struct coverage *coverage);

/* The spelling that sorts first stays. An empty one is none. */
void coverage_add_spelling(struct coverage *coverage, struct span spelling);

void coverage_add_source(struct coverage *coverage, const struct source *source);

/* Returns the coverage as sorted arrays. They live in the coverage's arena and share its names and
 * branches, so nothing more may be added. */
struct source coverage_to_source(const struct coverage *coverage);

#endif
