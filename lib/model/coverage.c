#include "model/coverage.h"

#include "base/hash.h"
#include "model/record_table.h"
#include "model/region.h"

struct coverage *coverage_new(struct arena *arena, const struct source_key *key)
{
	struct coverage *const coverage = arena_zeroed(arena, struct coverage, 1);

	coverage->arena = arena;
	coverage->key = *key;
	coverage->key.path = arena_copy(arena, key->path);
	coverage->key.test = arena_copy(arena, key->test);

	return coverage;
}

static inline bool same_page(const void *item, const void *key)
{
	return ((const struct line_page *)item)->first == *(const uint32_t *)key;
}

struct line_page *coverage_page(struct coverage *coverage, uint32_t first)
{
	struct line_page *page = guess_record(&coverage->pages, same_page, &first);
	bool is_new = false;

	if (!page)
		page = enter_record(&coverage->pages, coverage->arena, hash_number(first), NULL,
				    NULL, sizeof(*page), &is_new);
	if (is_new)
		*page = (struct line_page){ .first = first };
	coverage->latest_page = page;
	return page;
}

/* The hash stands for the name, whose text would be one more miss in the cache. It has 64 bits to
 * tell apart the functions that start on one line. */
static inline bool same_function(const void *item, const void *key)
{
	const struct function *const a = item;
	const struct function *const b = key;

	return a->name_hash == b->name_hash && a->start_line == b->start_line &&
	       a->name.size == b->name.size;
}

void coverage_expect_function(const struct coverage *coverage, uint64_t name_hash,
			      uint32_t start_line)
{
	table_prefetch(&coverage->functions.table, hash_combine(name_hash, start_line));
}

struct function *coverage_add_function(struct coverage *coverage, const struct function *function)
{
	struct function *sum = guess_record(&coverage->functions, same_function, function);
	bool is_new = false;

	if (!sum)
		sum = enter_record(&coverage->functions, coverage->arena,
				   hash_combine(function->name_hash, function->start_line),
				   same_function, function, sizeof(*sum), &is_new);
	if (!is_new) {
		sum->count = add_saturating(sum->count, function->count);
		if (function->end_line > sum->end_line)
			sum->end_line = function->end_line;
		return sum;
	}
	*sum = *function;
	sum->name = arena_copy(coverage->arena, function->name);
	return sum;
}

static inline bool same_block(const void *item, const void *key)
{
	const struct branch_block *const a = item;
	const struct branch_block *const b = key;

	return a->line == b->line && a->rank == b->rank && a->letters == b->letters &&
	       branch_block_compare_signatures(a, b) == 0;
}

static void copy_block(struct branch_block *copy, const struct branch_block *block,
		       struct arena *arena)
{
	*copy = *block;
	copy->branches = arena_array(arena, struct branch, block->count);
	memcpy(copy->branches, block->branches, block->count * sizeof(struct branch));
	copy->labels = block->labels.size ? arena_copy(arena, block->labels) : SPAN("");
}

void coverage_add_block(struct coverage *coverage, const struct branch_block *block)
{
	struct record_table *const blocks = &coverage->blocks[block->type];
	struct branch_block *sum = guess_record(blocks, same_block, block);
	bool is_new = false;

	if (!sum)
		sum = enter_record(blocks, coverage->arena,
				   hash_combine(branch_block_hash(block), block->rank), same_block,
				   block, sizeof(*sum), &is_new);
	if (is_new) {
		copy_block(sum, block, coverage->arena);
		return;
	}
	for (uint32_t i = 0; i < block->count; i++)
		branch_add(&sum->branches[i], &block->branches[i]);
	if (block->compiler > sum->compiler)
		sum->compiler = block->compiler;
	if (span_compare(block->labels, sum->labels) < 0)
		sum->labels = arena_copy(coverage->arena, block->labels);
}

/* `direction` is -1 to keep the lesser claim, or 1 to keep the greater. */
static void keep_extreme(struct claim *kept, struct claim offered, int direction,
			 struct arena *arena)
{
	const int order = span_compare(offered.text, kept->text);

	if (order == 0)
		kept->input = (uint32_t)smaller_of(kept->input, offered.input);
	else if ((order > 0) == (direction > 0))
		*kept = (struct claim){ arena_copy(arena, offered.text), offered.input };
}

static void add_claims(struct claims *kept, const struct claims *more, struct arena *arena)
{
	if (more->least.text.size == 0)
		return;
	if (kept->least.text.size == 0)
		kept->least = kept->greatest =
			(struct claim){ arena_copy(arena, more->least.text), more->least.input };
	keep_extreme(&kept->least, more->least, -1, arena);
	keep_extreme(&kept->greatest, more->greatest, 1, arena);
}

void coverage_add_checksum(struct coverage *coverage, const struct checksum *checksum)
{
	bool is_new = false;
	struct checksum *const kept =
		enter_record(&coverage->checksums, coverage->arena, hash_number(checksum->line),
			     NULL, NULL, sizeof(*kept), &is_new);

	if (is_new)
		*kept = (struct checksum){ .line = checksum->line };
	add_claims(&kept->claims, &checksum->claims, coverage->arena);
}

void coverage_add_version(struct coverage *coverage, const struct claims *version)
{
	add_claims(&coverage->version, version, coverage->arena);
}

void coverage_add_stamp(struct coverage *coverage, const struct claims *stamp)
{
	add_claims(&coverage->stamp, stamp, coverage->arena);
}

void coverage_add_thrown_line(struct coverage *coverage, struct line line)
{
	bool is_new = false;
	struct line *const sum =
		enter_record(&coverage->thrown_lines, coverage->arena, hash_number(line.number),
			     NULL, NULL, sizeof(*sum), &is_new);

	*sum = (struct line){ add_saturating(is_new ? 0 : sum->count, line.count), line.number };
}

static bool same_pruned(const void *item, const void *key)
{
	return memcmp(item, key, sizeof(struct pruned_lines)) == 0;
}

void coverage_add_pruned(struct coverage *coverage, struct pruned_lines pruned)
{
	bool is_new = false;
	struct pruned_lines *const kept = enter_record(
		&coverage->pruned, coverage->arena, hash_pair(pruned.first, pruned.last),
		same_pruned, &pruned, sizeof(*kept), &is_new);

	*kept = pruned;
}

void coverage_add_reference(struct coverage *coverage, const struct reference *reference)
{
	memcpy(append_record(&coverage->references, coverage->arena, sizeof(*reference)), reference,
	       sizeof(*reference));
	coverage->references.table.count++;
}

bool coverage_has_records(const struct coverage *coverage)
{
	return coverage->pages.first || coverage->functions.first ||
	       coverage->blocks[BLOCK_BRANCHES].first || coverage->blocks[BLOCK_CONDITIONS].first ||
	       coverage->checksums.first || coverage->thrown_lines.first ||
	       coverage->regions.first || coverage->pruned.first ||
	       coverage->version.least.text.size > 0;
}

void coverage_add_spelling(struct coverage *coverage, struct span spelling)
{
	if (spelling.size > 0 &&
	    (coverage->spelling.size == 0 || span_compare(spelling, coverage->spelling) < 0))
		coverage->spelling = arena_copy(coverage->arena, spelling);
}

void coverage_add_source(struct coverage *coverage, const struct source *source)
{
	for (size_t i = 0; i < source->line_count; i++)
		coverage_add_line(coverage, source->lines[i].number, source->lines[i].count);
	for (size_t i = 0; i < source->function_count; i++)
		coverage_add_function(coverage, &source->functions[i]);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		for (size_t i = 0; i < source->blocks[type].count; i++)
			coverage_add_block(coverage, &source->blocks[type].items[i]);
	for (size_t i = 0; i < source->checksum_count; i++)
		coverage_add_checksum(coverage, &source->checksums[i]);
	coverage_add_version(coverage, &source->version);
	coverage_add_stamp(coverage, &source->stamp);
	for (size_t i = 0; i < source->thrown_count; i++)
		coverage_add_thrown_line(coverage, source->thrown_lines[i]);
	for (size_t i = 0; i < source->pruned_count; i++)
		coverage_add_pruned(coverage, source->pruned[i]);
	for (size_t i = 0; i < source->region_count; i++)
		coverage_add_region(coverage, &source->regions[i]);
}
