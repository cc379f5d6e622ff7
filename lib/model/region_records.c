/* From the regions of a source to its records.
 *
 * A function that was built under two #ifs skips other lines in each variant. In one set of
 * regions, each variant would hide the other's lines. So each gets a layer of its own, in which all
 * other functions are at 0, and the lines of the layers are added up. */
#include <inttypes.h>

#include "base/hash.h"
#include "model/region.h"

/* Further variants of a function share the last. */
enum { MOST_LAYERS = 16 };

struct layers {
	struct table of_variant; /* uint32_t; only for the functions that have several */
	uint32_t count;
};

/* Takes the variant records of one start. The instances of a template may differ in what they skip,
 * but llvm-cov counts those together. */
static bool has_rival_variants(const struct region *first, const struct region *end,
			       struct arena *arena)
{
	struct table functions = { 0 };

	if (first->site == end[-1].site)
		return false;
	for (const struct region *variant = first; variant < end; variant++) {
		void **const place =
			table_enter(&functions, arena, hash_number(variant->detail), NULL, NULL);

		if (*place)
			return true;
		*place = arena;
	}
	return false;
}

static struct layers find_layers(const struct source *source, struct arena *arena)
{
	const struct region *const last = source->regions + source->region_count;
	struct layers layers = { .count = 1 };

	for (const struct region *first = source->regions, *end; first < last; first = end) {
		uint32_t next = 0;

		for (end = first + 1; end < last && end->kind == first->kind &&
				      position_compare(end->start, first->start) == 0;)
			end++;
		if (first->kind != REGION_VARIANT || !has_rival_variants(first, end, arena))
			continue;
		for (const struct region *variant = first; variant < end; variant++) {
			void **const place = table_enter(&layers.of_variant, arena,
							 hash_number(variant->site), NULL, NULL);

			if (*place)
				continue;

			uint32_t *const layer = *place = arena_array(arena, uint32_t, 1);

			*layer = (uint32_t)smaller_of(next++, MOST_LAYERS - 1);
			layers.count = (uint32_t)larger_of(layers.count, *layer + 1);
		}
	}
	return layers;
}

/* Copies the regions that make the lines of a layer, added up over their sites. Returns how many.
 */
static size_t take_layer(const struct source *source, const struct layers *layers, uint32_t layer,
			 struct region *taken)
{
	size_t count = 0;

	for (size_t i = 0; i < source->region_count; i++) {
		struct region region = source->regions[i];
		const uint32_t *const own =
			table_find(&layers->of_variant, hash_number(region.site), NULL, NULL);

		if (!region_makes_lines(&region) || (own && *own != layer))
			continue;
		if (!own && layer > 0)
			region.counts[0] = 0;
		if (count > 0 && taken[count - 1].kind == region.kind &&
		    position_compare(taken[count - 1].start, region.start) == 0 &&
		    position_compare(taken[count - 1].end, region.end) == 0)
			taken[count - 1].counts[0] += region.counts[0];
		else
			taken[count++] = region;
	}
	return count;
}

struct negatives_seen {
	uint64_t count;
	uint32_t first_line;
};

static void clear_negatives(struct region *regions, size_t count, struct negatives_seen *seen)
{
	for (size_t i = 0; i < count; i++) {
		for (size_t k = 0; k < COUNT_OF(regions[i].counts); k++) {
			if (regions[i].counts[k] <= INT64_MAX)
				continue;
			regions[i].counts[k] = 0;
			if (seen->count++ == 0 || regions[i].start.line < seen->first_line)
				seen->first_line = regions[i].start.line;
		}
	}
}

struct source regions_to_records(const struct source *source, struct arena *arena,
				 problem_list *problems)
{
	const struct layers layers = find_layers(source, arena);
	struct coverage *const coverage = coverage_new(arena, &source->key);
	struct region *const taken = arena_array(arena, struct region, source->region_count);
	struct negatives_seen negatives = { 0 };
	size_t count;

	for (uint32_t layer = 0; layer < layers.count; layer++) {
		count = take_layer(source, &layers, layer, taken);
		clear_negatives(taken, count, &negatives);
		regions_add_lines(taken, count, coverage);
	}
	count = 0;
	for (size_t i = 0; i < source->region_count; i++)
		if (source->regions[i].kind > REGION_VARIANT)
			taken[count++] = source->regions[i];
	clear_negatives(taken, count, &negatives);
	regions_add_branches(taken, count, coverage);
	regions_add_decisions(taken, count, coverage, problems);
	if (negatives.count > 0)
		problems_add(problems, PROBLEM_NEGATIVE_COUNT, source->key.path.data,
			     negatives.first_line,
			     "%" PRIu64 " negative count%s, the first on this line",
			     negatives.count, plural(negatives.count));
	return coverage_to_source(coverage);
}
