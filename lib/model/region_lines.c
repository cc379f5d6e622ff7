/* From regions to lines, with the results of llvm-cov 18 and later.
 *
 * The nested regions are first flattened into segments: points at which the count changes. A line
 * then takes the largest of the count that reaches it from above and those that begin on it. */
#include "model/region.h"

struct segment {
	struct position at;
	uint64_t count;
	bool is_counted;
	bool is_entry; /* a region begins here, and it is not a gap */
	bool is_gap;
};

/* The regions that have begun are kept in the order of their starts. */
struct flattening {
	VECTOR(struct segment) segments;
	VECTOR(const struct region *) open; /* may hold ended ones, but not on top */
	const struct region **by_end;       /* all that are not empty */
	size_t count;
	size_t ended;         /* how many of those */
	struct position past; /* the regions that end at or before this have ended */
};

static bool is_empty(const struct region *region)
{
	return position_compare(region->start, region->end) == 0;
}

static int compare_ends(const void *left, const void *right)
{
	const struct region *const a = *(const struct region *const *)left;
	const struct region *const b = *(const struct region *const *)right;
	const int order = position_compare(a->end, b->end);

	return order ? order : (a > b) - (a < b);
}

/* The count of `region` holds from `at` on. With NULL, nothing is counted from there. */
static void add_segment(struct flattening *flat, const struct region *region, struct position at,
			bool is_entry)
{
	struct segment segment = { .at = at, .is_entry = is_entry };

	if (region) {
		const struct segment *const last =
			flat->segments.count ? &flat->segments.items[flat->segments.count - 1]
					     : NULL;

		segment.is_counted = region->kind != REGION_SKIPPED;
		segment.count = segment.is_counted ? region->counts[0] : 0;
		segment.is_gap = region->kind == REGION_GAP;
		if (!is_entry && last && !last->is_entry &&
		    last->is_counted == segment.is_counted && last->count == segment.count)
			return;
	}
	*vector_push(&flat->segments) = segment;
}

static const struct region *innermost(struct flattening *flat)
{
	while (flat->open.count > 0 &&
	       position_compare(flat->open.items[flat->open.count - 1]->end, flat->past) <= 0)
		flat->open.count--;
	return flat->open.count ? flat->open.items[flat->open.count - 1] : NULL;
}

/* Ends the regions that do not reach beyond `limit`, which is where the next one begins. */
static void end_regions(struct flattening *flat, struct position limit)
{
	const struct region *previous = NULL;

	flat->past = limit;
	while (flat->ended < flat->count &&
	       position_compare(flat->by_end[flat->ended]->end, limit) <= 0) {
		const struct region *last = flat->by_end[flat->ended++];

		while (flat->ended < flat->count &&
		       position_compare(flat->by_end[flat->ended]->end, last->end) == 0)
			last = flat->by_end[flat->ended++];
		if (previous)
			add_segment(flat, last, previous->end, false);
		previous = last;
	}
	if (previous && position_compare(previous->end, limit) != 0)
		add_segment(flat, innermost(flat), previous->end, false);
}

static void flatten(struct flattening *flat, const struct region *const *regions, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct region *const region = regions[i];
		const bool is_entry = region->kind != REGION_GAP;
		const bool is_last = i + 1 == count;

		end_regions(flat, region->start);

		const struct region *const outer = innermost(flat);

		if (!is_empty(region)) {
			if (is_last || position_compare(regions[i + 1]->start, region->start) != 0)
				add_segment(flat, region, region->start, is_entry);
			*vector_push(&flat->open) = region;
		} else if (is_last || region->kind == REGION_SKIPPED) {
			add_segment(flat, NULL, region->start, is_entry);
			if (outer)
				add_segment(flat, outer, region->start, false);
		} else {
			add_segment(flat, outer ? outer : region, region->start, is_entry);
		}
	}
	end_regions(flat, (struct position){ UINT32_MAX, UINT32_MAX });
}

static void add_lines(const struct segment *segments, size_t count, struct coverage *coverage)
{
	struct segment above = { 0 }; /* the last segment of any earlier line */

	for (size_t first = 0, end; first < count; first = end) {
		const uint32_t line = segments[first].at.line;
		const bool begins_skipped = segments[first].is_entry && !segments[first].is_counted;
		bool is_mapped = above.is_counted && !begins_skipped;
		uint64_t largest = above.count;

		for (uint32_t between = above.at.line + 1; above.is_counted && between < line;
		     between++)
			coverage_add_line(coverage, between, above.count);
		for (end = first; end < count && segments[end].at.line == line; end++) {
			if (!segments[end].is_entry || !segments[end].is_counted)
				continue;
			is_mapped = true;
			if (!segments[end].is_gap)
				largest = larger_of(largest, segments[end].count);
		}
		if (is_mapped)
			coverage_add_line(coverage, line, largest);
		above = segments[end - 1];
	}
}

void regions_add_lines(const struct region *regions, size_t count, struct coverage *coverage)
{
	const struct region **const by_start =
		arena_array(coverage->arena, const struct region *, count);
	struct flattening flat = { .by_end = arena_array(coverage->arena, const struct region *,
							 count) };
	size_t kept = 0;

	for (const struct region *region = regions; region < regions + count; region++) {
		if (kept > 0 && position_compare(by_start[kept - 1]->start, region->start) == 0 &&
		    position_compare(by_start[kept - 1]->end, region->end) == 0)
			continue;
		by_start[kept++] = region;
		if (!is_empty(region))
			flat.by_end[flat.count++] = region;
	}
	sort_array(flat.by_end, flat.count, sizeof(const struct region *), compare_ends);
	flatten(&flat, by_start, kept);
	add_lines(flat.segments.items, flat.segments.count, coverage);
	vector_free(&flat.segments);
	vector_free(&flat.open);
}
