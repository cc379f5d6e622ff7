#include "model/region.h"

#include "base/hash.h"
#include "model/record_table.h"

static inline bool same_region(const void *item, const void *key)
{
	const struct region *const a = item;
	const struct region *const b = key;

	return position_compare(a->start, b->start) == 0 && position_compare(a->end, b->end) == 0 &&
	       a->kind == b->kind && a->site == b->site && a->detail == b->detail &&
	       span_equal(a->vector, b->vector);
}

static uint64_t hash_region(const struct region *region)
{
	uint64_t hash = hash_pair(region->start.line, region->start.column);

	hash = hash_combine(hash, hash_pair(region->end.line, region->end.column) + region->kind);
	hash = hash_combine(hash, region->site + region->detail);
	return region->vector.size ? hash_combine(hash, hash_bytes(region->vector)) : hash;
}

struct region *coverage_add_region(struct coverage *coverage, const struct region *region)
{
	struct region *sum = guess_record(&coverage->regions, same_region, region);
	bool is_new = false;

	if (!sum)
		sum = enter_record(&coverage->regions, coverage->arena, hash_region(region),
				   same_region, region, sizeof(*sum), &is_new);
	if (!is_new) {
		sum->counts[0] += region->counts[0];
		sum->counts[1] += region->counts[1];
		return sum;
	}
	*sum = *region;
	if (region->vector.size > 0)
		sum->vector = arena_copy(coverage->arena, region->vector);
	return sum;
}

/* At one start: what makes lines, then variants, then branches, then decisions, then the rest. */
static uint32_t class_of(const struct region *region)
{
	if (region_makes_lines(region))
		return REGION_CODE;
	return region->kind == REGION_CONSTANT_TERM || region->kind == REGION_VECTOR ? REGION_TERM
										     : region->kind;
}

int compare_regions(const void *left, const void *right)
{
	const struct region *const a = left;
	const struct region *const b = right;
	int order = position_compare(a->start, b->start);

	if (order == 0)
		order = compare_numbers(class_of(a), class_of(b));
	if (order == 0 && region_makes_lines(a)) /* the outer one first */
		order = position_compare(b->end, a->end);
	if (order == 0 && region_makes_lines(a))
		order = compare_numbers(a->kind, b->kind);
	if (order == 0 && a->kind == REGION_BRANCH)
		order = position_compare(a->end, b->end);
	if (order == 0)
		order = compare_numbers(a->site, b->site);
	if (order == 0)
		order = compare_numbers(a->kind, b->kind);
	if (order == 0)
		order = compare_numbers(a->detail, b->detail);
	if (order == 0)
		order = position_compare(a->end, b->end);
	return order ? order : span_compare(a->vector, b->vector);
}

uint32_t regions_last_line(const struct source *source)
{
	uint64_t last = 0;

	for (const struct region *region = source->regions;
	     region < source->regions + source->region_count; region++)
		last = larger_of(last, region_makes_lines(region) ? region->end.line
								  : region->start.line);
	return (uint32_t)last;
}
