/* The coverage of one source file as sorted arrays: what filters edit and writers print. */
#ifndef COVFOLD_MODEL_SOURCE_H
#define COVFOLD_MODEL_SOURCE_H

#include <stdint.h>

#include "base/number.h"
#include "base/span.h"
#include "model/route.h"

/* Data on different sides is never added up. */
enum side {
	SIDE_MAIN,
	SIDE_OTHER,   /* the right-hand operand of a set operation, or a baseline */
	SIDE_ALIAS,   /* data of a changed file that was compiled through a link; only the gate sees
			 it */
	SIDE_CARRIED, /* of the tests that did not have to run again, with today's line numbers */
	SIDES
};

/* What the times of a build's files say of the data that one object has of a source. Under
 * --project it is kept apart by these, until the analysis has decided what counts. */
enum origin {
	ORIGIN_DOUBTFUL = 1,   /* the source may have changed since the object was made */
	ORIGIN_OUTDATED = 2,   /* it is newer than the object */
	ORIGIN_SPARE = 4,      /* the object is outdated, and others may have taken its place */
	ORIGIN_IDLE = 8,       /* an LLVM module that never ran */
	ORIGIN_OPTIMISED = 16, /* no matter of time; only noted where tests are kept apart */
	ORIGINS = 2 * ORIGIN_OPTIMISED, /* how many sets of those there are */
};

struct source_key {
	struct span path; /* in a coverage or a source, it ends in NUL */
	struct span test; /* as the input spells it; see test_name.h */
	enum side side;
	uint32_t input;  /* its number, where each tracefile's data is kept apart; otherwise 0 */
	uint32_t origin; /* enum origin */
};

enum { KEY_CLASSES = (int)SIDES * (int)ORIGINS };

/* One number for each side and origin. It is below KEY_CLASSES. */
static inline uint32_t key_class(const struct source_key *key)
{
	return (uint32_t)key->side * ORIGINS + key->origin;
}

struct line {
	uint64_t count;
	uint32_t number;
};

struct function {
	struct span name;
	uint64_t name_hash; /* hash_bytes(name), kept because mangled names are long */
	uint64_t count;
	uint32_t start_line;
	uint32_t end_line; /* 0 if unknown */
};

/* In the order in which lcov sorts signatures. */
enum branch_kind { BRANCH_PLAIN, BRANCH_EXCEPTION, BRANCH_FALLTHROUGH };

struct branch {
	uint64_t taken;
	struct route route;
	unsigned kind : 2;  /* an enum branch_kind */
	bool evaluated : 1; /* false is the tracefile's "-", and then `taken` is 0 */
	bool excluded : 1;  /* lcov's "U": kept in the full dialect, never counted */
};

/* A branch is evaluated, or excluded, if it is so in any input. */
static inline void branch_add(struct branch *sum, const struct branch *more)
{
	sum->taken = add_saturating(sum->taken, more->taken);
	sum->evaluated |= more->evaluated;
	sum->excluded |= more->excluded;
	route_add(&sum->route, &more->route);
}

enum block_type { BLOCK_BRANCHES, BLOCK_CONDITIONS, BLOCK_TYPES };

/* Which branch kinds the block's input format can tell apart from BRANCH_PLAIN. A tracefile marks
 * them with letters. */
enum letters { LETTERS_ALL, LETTERS_EXCEPTION, LETTERS_NONE };

/* Whose code a block is of. Only a build's reader knows, and a fragment passes it on for GCC. Where
 * blocks add up, the greater value stays. */
enum compiler { BY_UNKNOWN_COMPILER, BY_CLANG, BY_GCC };

/* The branches that one instance of the code has on one line. The kinds of the branches, in
 * order, are the block's signature.
 *
 * An MC/DC group adds up by the same rules, and so is a block too. It has two plain branches
 * for each term: the true sense, then the false one. */
struct branch_block {
	struct branch *branches;
	struct span labels; /* each ends in a newline; empty if branches go by position */
	uint32_t count;
	uint32_t line;
	uint32_t rank; /* among the blocks of this line with this signature */
	enum block_type type;
	enum letters letters; /* blocks that differ in this stay apart until they are finished */
	enum compiler compiler;
};

struct block_list {
	struct branch_block *items; /* by line, size, signature, letters, then rank */
	size_t count;
};

/* What one input says a line's checksum, or the source's version, is. */
struct claim {
	struct span text;
	uint32_t input;
};

/* The least and the greatest claim about one thing. If they differ, the inputs come from different
 * revisions of the source. Both texts are empty if there is no claim. */
struct claims {
	struct claim least;
	struct claim greatest;
};

struct checksum {
	uint32_t line;
	struct claims claims;
};

/* Kinds of records, as a filter selects them. Fragments store these numbers. */
enum record_bit {
	RECORD_LINES = 1,
	RECORD_FUNCTIONS = 2, /* by the line that they start on */
	RECORD_BRANCHES = 4,
	RECORD_CONDITIONS = 8,
	RECORD_CHOICES = RECORD_BRANCHES | RECORD_CONDITIONS,
	RECORD_ALL = RECORD_LINES | RECORD_FUNCTIONS | RECORD_CHOICES,
	RECORD_UNLESS_HIT = 16, /* with the others: spare whatever has a count */
};

/* Lines that a shard's filters removed while the data was still regions. The merge of the shards
 * removes them from the records that the regions make. */
struct pruned_lines {
	uint32_t first;
	uint32_t last;
	uint32_t records; /* enum record_bit */
};

struct source {
	struct source_key key;
	struct line *lines; /* by number */
	size_t line_count;
	struct function *functions; /* by start line, then name */
	size_t function_count;
	struct block_list blocks[BLOCK_TYPES];
	struct checksum *checksums; /* by line */
	size_t checksum_count;
	struct claims version;
	struct claims stamp; /* see stamp.h */

	/* For --source-level, the lines that only an exception reaches, by number. The first filter
	 * makes each an ordinary line, or drops it as clean-up. */
	struct line *thrown_lines;
	size_t thrown_count;

	/* See region.h. Once a source is finished, only a fragment has these. */
	struct region *regions;
	size_t region_count;
	struct pruned_lines *pruned; /* by first line */
	size_t pruned_count;

	struct span spelling; /* of the path, where the key has it in lower case; see fold.h */
};

struct ratio {
	uint64_t hit;
	uint64_t found;
};

/* Functions that the compiler left out because nothing uses them, and their lines of code. */
struct unused {
	uint64_t functions;
	uint64_t lines;
};

struct totals {
	uint64_t sources;
	struct ratio lines;
	struct ratio functions; /* each name counts */
	struct ratio branches;
	struct ratio conditions; /* each sense of each term counts */
	struct unused unused;    /* known only if a report or a rule needs it */
	uint64_t stale_sources; /* that were edited after their build; known only if a rule needs it
				 */
};

static inline void ratio_add(struct ratio *sum, struct ratio more)
{
	sum->hit += more.hit;
	sum->found += more.found;
}

static inline uint64_t ratio_missed(struct ratio ratio)
{
	return ratio.found - ratio.hit;
}

enum kind { KIND_LINES, KIND_FUNCTIONS, KIND_BRANCHES, KIND_CONDITIONS, KINDS };

/* "lines", or "line" if `count` is 1. */
const char *kind_noun(enum kind kind, uint64_t count);

static inline const char *kind_name(enum kind kind)
{
	return kind_noun(kind, 2);
}

static inline struct ratio totals_of(const struct totals *totals, enum kind kind)
{
	const struct ratio ratios[KINDS] = { totals->lines, totals->functions, totals->branches,
					     totals->conditions };

	return ratios[kind];
}

static inline struct ratio *totals_at(struct totals *totals, enum kind kind)
{
	struct ratio *const ratios[KINDS] = { &totals->lines, &totals->functions, &totals->branches,
					      &totals->conditions };

	return ratios[kind];
}

/* The kinds of coverage that a run reads or shows, besides lines. */
struct kinds {
	bool functions;
	bool branches;
	bool conditions;
};

static inline bool kinds_have(struct kinds kinds, enum kind kind)
{
	const bool has[KINDS] = { true, kinds.functions, kinds.branches, kinds.conditions };

	return has[kind];
}

/* The order of a tracefile: by path, then test, input, side and origin. */
int source_key_compare(const struct source_key *a, const struct source_key *b);

/* Orders by size, then by the kinds of the branches. */
static inline int branch_block_compare_signatures(const struct branch_block *a,
						  const struct branch_block *b)
{
	if (a->count != b->count)
		return compare_numbers(a->count, b->count);
	for (uint32_t i = 0; i < a->count; i++)
		if (a->branches[i].kind != b->branches[i].kind)
			return compare_numbers(a->branches[i].kind, b->branches[i].kind);
	return 0;
}

static inline bool branch_block_is_hit(const struct branch_block *block)
{
	for (uint32_t i = 0; i < block->count; i++)
		if (block->branches[i].taken > 0)
			return true;
	return false;
}

/* Such a block stands for a condition in the source, and never for code that the compiler made. */
static inline bool branch_block_is_from_regions(const struct branch_block *block)
{
	return block->count > 0 && block->branches[0].route.target == TARGET_TRUE;
}

/* Whether all its branches are BRANCH_PLAIN, as clang's are, and those of GCC for a switch. */
static inline bool branch_block_is_plain(const struct branch_block *block)
{
	for (uint32_t i = 0; i < block->count; i++)
		if (block->branches[i].kind != BRANCH_PLAIN)
			return false;
	return true;
}

/* The branches that were taken, of those that are not excluded. */
static inline struct ratio branch_block_ratio(const struct branch_block *block)
{
	struct ratio ratio = { 0 };

	for (uint32_t i = 0; i < block->count; i++) {
		ratio.found += !block->branches[i].excluded;
		ratio.hit += !block->branches[i].excluded && block->branches[i].taken > 0;
	}
	return ratio;
}

/* Equal for blocks with the same line and signature. */
uint64_t branch_block_hash(const struct branch_block *block);

/* The order of a block_list, and that of a source's functions, for qsort() and bsearch(). */
int compare_blocks(const void *left, const void *right);
int compare_functions(const void *left, const void *right);

void source_sort_functions(struct source *source);

/* The index after the functions that start on the same line as functions[first]. */
size_t source_end_of_aliases(const struct source *source, size_t first);

/* The line after the body of the functions from `first` up to `end`, which start on one line. A
 * body runs to the next function unless its end is known. */
uint64_t source_end_of_body(const struct source *source, size_t first, size_t end);

/* The index of the first line, function or block that is not before `line`. */
size_t source_find_function(const struct source *source, uint64_t line);
size_t source_find_line(const struct source *source, uint64_t line);
size_t block_list_find(const struct block_list *blocks, uint64_t line);

/* The branches of `line`, as branch_block_ratio() counts them. *next is the first block that may be
 * on it, and moves on. */
struct ratio block_list_ratio_on(const struct block_list *blocks, uint32_t line, size_t *next);

/* The sum of branch_block_ratio(). */
struct ratio block_list_ratio(const struct block_list *blocks);

/* The record of a line, or NULL. */
static inline const struct line *source_line(const struct source *source, uint32_t number)
{
	const size_t index = source_find_line(source, number);

	return index < source->line_count && source->lines[index].number == number
		       ? &source->lines[index]
		       : NULL;
}

/* Whether any line from `first` to `last` has a count. */
bool source_has_run(const struct source *source, uint32_t first, uint32_t last);

/* The last line that has a record of any kind, or 0. */
uint32_t source_last_line(const struct source *source);

static inline bool block_list_has(const struct block_list *blocks, uint32_t line)
{
	const size_t index = block_list_find(blocks, line);

	return index < blocks->count && blocks->items[index].line == line;
}

static inline bool source_is_empty(const struct source *source)
{
	return !source->line_count && !source->function_count && !source->region_count &&
	       !source->thrown_count && !source->blocks[BLOCK_BRANCHES].count &&
	       !source->blocks[BLOCK_CONDITIONS].count;
}

struct totals source_totals(const struct source *source);

/* Counts the functions that start on one line as one, as lcov does. */
struct ratio source_count_leaders(const struct source *source);

void totals_add(struct totals *sum, const struct totals *more);

#endif
