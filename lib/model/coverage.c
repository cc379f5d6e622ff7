#include "model/coverage.h"

#include "base/hash.h"
#include "base/vector.h"

struct coverage *coverage_new(struct arena *arena, const struct source_key *key)
{
	struct coverage *const coverage = arena_zeroed(arena, struct coverage, 1);

	coverage->arena = arena;
	coverage->key.path = arena_copy(arena, key->path);
	coverage->key.test = arena_copy(arena, key->test);
	coverage->key.side = key->side;
	return coverage;
}

struct line_page *coverage_page(struct coverage *coverage, uint32_t first)
{
	void **const place =
		table_enter(&coverage->pages, coverage->arena, hash_number(first), NULL, NULL);

	if (!*place) {
		struct line_page *const page = arena_zeroed(coverage->arena, struct line_page, 1);

		page->first = first;
		*place = page;
	}
	coverage->latest_page = *place;
	return *place;
}

static bool same_function(const void *item, const void *key)
{
	const struct function *const a = item;
	const struct function *const b = key;

	return a->start_line == b->start_line && span_equal(a->name, b->name);
}

void coverage_add_function(struct coverage *coverage, const struct function *function)
{
	const uint64_t hash = hash_combine(function->name_hash, function->start_line);
	void **const place =
		table_enter(&coverage->functions, coverage->arena, hash, same_function, function);
	struct function *sum = *place;

	if (sum) {
		sum->count = add_saturating(sum->count, function->count);
		if (function->end_line > sum->end_line)
			sum->end_line = function->end_line;
		return;
	}
	sum = *place = arena_array(coverage->arena, struct function, 1);
	*sum = *function;
	sum->name = arena_copy(coverage->arena, function->name);
}

static bool same_block(const void *item, const void *key)
{
	const struct branch_block *const a = item;
	const struct branch_block *const b = key;

	return a->line == b->line && a->rank == b->rank &&
	       branch_block_compare_signatures(a, b) == 0;
}

static struct branch_block *copy_block(struct arena *arena, const struct branch_block *block)
{
	struct branch_block *const copy = arena_array(arena, struct branch_block, 1);

	*copy = *block;
	copy->branches = arena_array(arena, struct branch, block->count);
	memcpy(copy->branches, block->branches, block->count * sizeof(struct branch));
	copy->labels = block->labels.size ? arena_copy(arena, block->labels) : SPAN("");
	return copy;
}

void coverage_add_block(struct coverage *coverage, const struct branch_block *block)
{
	const uint64_t hash = hash_combine(branch_block_hash(block), block->rank);
	void **const place = table_enter(&coverage->blocks[block->type], coverage->arena, hash,
					 same_block, block);
	struct branch_block *const sum = *place;

	if (!sum) {
		*place = copy_block(coverage->arena, block);
		return;
	}
	for (uint32_t i = 0; i < block->count; i++) {
		struct branch *const branch = &sum->branches[i];

		branch->taken = add_saturating(branch->taken, block->branches[i].taken);
		branch->evaluated |= block->branches[i].evaluated;
		branch->excluded |= block->branches[i].excluded;
	}
	if (span_compare(block->labels, sum->labels) < 0)
		sum->labels = arena_copy(coverage->arena, block->labels);
}

/* The items of `table`, each of `size` bytes, side by side. */
static void *gather(const struct table *table, struct arena *arena, size_t size)
{
	char *const array = arena_alloc(arena, table->count * size);
	uint32_t position = 0;

	for (size_t i = 0; i < table->count; i++)
		memcpy(array + i * size, table_next(table, &position), size);
	return array;
}

static int compare_pages(const void *left, const void *right)
{
	const struct line_page *const *const a = left;
	const struct line_page *const *const b = right;

	return compare_numbers((*a)->first, (*b)->first);
}

static void gather_lines(const struct coverage *coverage, struct source *source)
{
	const size_t page_count = coverage->pages.count;
	const struct line_page **const pages =
		arena_array(coverage->arena, const struct line_page *, page_count);
	uint32_t position = 0;
	size_t line_count = 0;

	for (size_t i = 0; i < page_count; i++) {
		pages[i] = table_next(&coverage->pages, &position);
		line_count += (size_t)__builtin_popcount(pages[i]->present);
	}
	sort_array(pages, page_count, sizeof(const struct line_page *), compare_pages);

	source->lines = arena_array(coverage->arena, struct line, line_count);
	for (size_t i = 0; i < page_count; i++) {
		for (uint32_t rest = pages[i]->present; rest; rest &= rest - 1) {
			const uint32_t slot = (uint32_t)__builtin_ctz(rest);

			source->lines[source->line_count++] = (struct line){
				.number = pages[i]->first + slot,
				.count = pages[i]->counts[slot],
			};
		}
	}
}

struct source coverage_to_source(const struct coverage *coverage)
{
	struct source source = {
		.key = coverage->key,
		.functions = gather(&coverage->functions, coverage->arena, sizeof(struct function)),
		.function_count = coverage->functions.count,
	};

	gather_lines(coverage, &source);
	source_sort_functions(&source);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		const struct table *const table = &coverage->blocks[type];
		struct block_list *const blocks = &source.blocks[type];

		blocks->items = gather(table, coverage->arena, sizeof(struct branch_block));
		blocks->count = table->count;
		block_list_sort(blocks);
	}
	return source;
}
