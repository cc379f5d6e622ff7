/* Converts the tables of a struct coverage to the sorted arrays of a struct source. */
#include "base/vector.h"
#include "model/region.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

struct placed_item {
	const void *item;
	uint32_t line;
};

static void sort_by_digit(const struct placed_item *from, struct placed_item *to, uint32_t count,
			  uint32_t shift)
{
	uint32_t next[DIGITS + 1] = { 0 };

	for (uint32_t i = 0; i < count; i++)
		next[(from[i].line >> shift) % DIGITS + 1]++;
	for (uint32_t digit = 1; digit < DIGITS; digit++)
		next[digit] += next[digit - 1];
	for (uint32_t i = 0; i < count; i++)
		to[next[(from[i].line >> shift) % DIGITS]++] = from[i];
}

/* Sorts the records by the 32-bit line number that each has at `offset`. This is a radix sort,
 * because a comparison sort would mispredict most of its branches. */
static const struct placed_item *sort_by_line(const struct record_table *records,
					      struct arena *arena, size_t offset)
{
	const uint32_t count = records->table.count;
	struct placed_item *items = arena_array(arena, struct placed_item, count);
	struct placed_item *spare = arena_array(arena, struct placed_item, count);
	uint64_t bits = 0;

	for (uint32_t i = 0; i < count; i++) {
		items[i].item = record_table_next(records, i > 0 ? items[i - 1].item : NULL);
		memcpy(&items[i].line, (const char *)items[i].item + offset, sizeof(items[i].line));
		bits |= items[i].line;
	}
	for (uint32_t shift = 0; bits >> shift; shift += DIGIT_BITS) {
		struct placed_item *const sorted = spare;

		sort_by_digit(items, sorted, count, shift);
		spare = items;
		items = sorted;
	}
	return items;
}

/* Copies the records, of `size` bytes each, to a sorted array. `compare` orders the records of one
 * line, and is NULL if a line has only one. */
static ALWAYS_INLINE void *gather(const struct record_table *records, struct arena *arena,
				  size_t size, size_t offset,
				  int (*compare)(const void *, const void *))
{
	const struct placed_item *const items = sort_by_line(records, arena, offset);
	const size_t count = records->table.count;
	char *const array = arena_alloc(arena, count * size);

	for (size_t i = 0, first = 0; i < count; i++) {
		memcpy(array + i * size, items[i].item, size);
		if (compare && (i + 1 == count || items[i + 1].line != items[i].line)) {
			sort_array(array + first * size, i + 1 - first, size, compare);
			first = i + 1;
		}
	}
	return array;
}

static void gather_lines(const struct coverage *coverage, struct source *source)
{
	const size_t page_count = coverage->pages.table.count;
	const struct placed_item *const pages =
		sort_by_line(&coverage->pages, coverage->arena, offsetof(struct line_page, first));
	size_t line_count = 0;

	for (size_t i = 0; i < page_count; i++) {
		const struct line_page *const page = pages[i].item;

		line_count += (size_t)__builtin_popcount(page->present);
	}
	source->lines = arena_array(coverage->arena, struct line, line_count);
	for (size_t i = 0; i < page_count; i++) {
		const struct line_page *const page = pages[i].item;

		for (uint32_t rest = page->present; rest; rest &= rest - 1) {
			const uint32_t slot = (uint32_t)__builtin_ctz(rest);

			source->lines[source->line_count++] = (struct line){
				.number = page->first + slot,
				.count = page->counts ? page->counts[slot] : 0,
			};
		}
	}
}

static int compare_pruned(const void *left, const void *right)
{
	const struct pruned_lines *const a = left;
	const struct pruned_lines *const b = right;

	return a->last != b->last ? compare_numbers(a->last, b->last)
				  : compare_numbers(a->records, b->records);
}

struct source coverage_to_source(const struct coverage *coverage)
{
	struct source source = {
		.key = coverage->key,
		.functions = gather(&coverage->functions, coverage->arena, sizeof(struct function),
				    offsetof(struct function, start_line), compare_functions),
		.function_count = coverage->functions.table.count,
		.regions = gather(&coverage->regions, coverage->arena, sizeof(struct region),
				  offsetof(struct region, start.line), compare_regions),
		.region_count = coverage->regions.table.count,
		.checksums = gather(&coverage->checksums, coverage->arena, sizeof(struct checksum),
				    offsetof(struct checksum, line), NULL),
		.checksum_count = coverage->checksums.table.count,
		.thrown_lines = gather(&coverage->thrown_lines, coverage->arena,
				       sizeof(struct line), offsetof(struct line, number), NULL),
		.thrown_count = coverage->thrown_lines.table.count,
		.pruned = gather(&coverage->pruned, coverage->arena, sizeof(struct pruned_lines),
				 offsetof(struct pruned_lines, first), compare_pruned),
		.pruned_count = coverage->pruned.table.count,
		.version = coverage->version,
		.stamp = coverage->stamp,
		.spelling = coverage->spelling,
	};

	gather_lines(coverage, &source);

	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		const struct record_table *const records = &coverage->blocks[type];

		source.blocks[type].items =
			gather(records, coverage->arena, sizeof(struct branch_block),
			       offsetof(struct branch_block, line), compare_blocks);
		source.blocks[type].count = records->table.count;
	}
	return source;
}
