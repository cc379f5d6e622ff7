/* From regions to blocks of branches and MC/DC groups. */
#include "model/region.h"

#include <assert.h>

/* Finding pairs takes time that grows with the square of this. */
enum { MOST_VECTORS = 10000 };

typedef VECTOR(struct branch) branch_list;

static struct branch sense_at(uint32_t column, uint64_t detail, uint32_t sense)
{
	const bool fits = column <= UINT16_MAX;

	return (struct branch){ .route = { sense ? TARGET_FALSE : TARGET_TRUE,
					   .column = fits ? (uint16_t)column : 0,
					   .end_column = (uint16_t)(detail >> END_COLUMN_SHIFT),
					   .more_lines = (uint8_t)(detail >> MORE_LINES_SHIFT) } };
}

static bool same_site(const struct region *a, const struct region *b)
{
	return position_compare(a->start, b->start) == 0 && a->site == b->site;
}

void regions_add_branches(const struct region *regions, size_t count, struct coverage *coverage)
{
	struct branch pair[2];
	struct branch_block block = { .branches = pair, .count = 2, .compiler = BY_CLANG };

	for (size_t first = 0, end; first < count; first = end) {
		const struct region *const site = &regions[first];
		uint64_t folded = FOLDED_TRUE | FOLDED_FALSE; /* in every instance */

		end = first + 1;
		if (site->kind != REGION_BRANCH)
			continue;
		while (end < count && regions[end].kind == REGION_BRANCH &&
		       same_site(site, &regions[end]))
			end++;
		for (uint32_t sense = 0; sense < 2; sense++) {
			pair[sense] = sense_at(site->start.column, regions[end - 1].detail, sense);
			for (size_t i = first; i < end; i++) {
				pair[sense].taken =
					add_saturating(pair[sense].taken, regions[i].counts[sense]);
				folded &= regions[i].detail;
			}
		}
		if (position_compare(site->start, site->end) != 0)
			pair[0].route.traits = pair[1].route.traits = ROUTE_IN_MACRO;
		pair[0].evaluated = pair[1].evaluated = pair[0].taken > 0 || pair[1].taken > 0;
		pair[0].excluded = folded & FOLDED_TRUE;
		pair[1].excluded = folded & FOLDED_FALSE;
		if (block.line != site->start.line)
			block.rank = 0;
		block.line = site->start.line;
		coverage_add_block(coverage, &block);
		block.rank++;
	}
}

/* Returns the one term that both vectors evaluated and in which they differ. If there is not
 * exactly one, or the outcome is the same, it returns `terms`. */
static size_t decisive_term(const char *a, const char *b, size_t terms)
{
	size_t found = terms;

	if (a[terms] == b[terms])
		return terms;
	for (size_t i = 0; i < terms; i++) {
		if (a[i] == b[i] || a[i] == '-' || b[i] == '-')
			continue;
		if (found < terms)
			return terms;
		found = i;
	}
	return found;
}

/* Counts one instance of a decision, for each term that two of its vectors show to be decisive. */
static void count_instance(const struct region *vectors, size_t count, struct branch *senses,
			   size_t terms)
{
	bool *const is_covered = memory_new(terms + 1, sizeof(bool));

	for (size_t i = 0; i < count; i++)
		for (size_t k = 0; k < i; k++)
			if (vectors[i].vector.size == terms + 1 &&
			    vectors[k].vector.size == terms + 1)
				is_covered[decisive_term(vectors[i].vector.data,
							 vectors[k].vector.data, terms)] = true;
	for (size_t i = 0; i < 2 * terms; i++)
		senses[i].taken += is_covered[i / 2];
	memory_free(is_covered);
}

static bool is_of_decision(const struct region *region)
{
	return region->kind >= REGION_TERM && region->kind <= REGION_VECTOR;
}

/* Appends the senses of the decision that these regions describe: its terms, then its vectors. */
static void add_decision(const struct region *regions, size_t count, branch_list *all,
			 const char *path, problem_list *problems)
{
	size_t described = 0;
	size_t terms = 0;

	for (; described < count && regions[described].kind != REGION_VECTOR; described++)
		if (regions[described].detail < count)
			terms = larger_of(terms, (size_t)regions[described].detail + 1);
	if (terms == 0)
		return;
	vector_reserve(all, 2 * terms);
	assert(all->items);

	struct branch *const senses =
		memset(all->items + all->count, 0, 2 * terms * sizeof(*senses));

	all->count += 2 * terms;
	/* Backwards, so that a term counts if it is not constant in some instance. */
	for (const struct region *term = regions + described; term-- > regions;) {
		for (uint32_t sense = 0; sense < 2 && term->detail < terms; sense++) {
			struct branch *const branch = &senses[2 * term->detail + sense];

			/* A column on another line than the group's would mislead. */
			*branch =
				sense_at(term->end.line == term->start.line ? term->end.column : 0,
					 0, sense);
			branch->evaluated = true;
			branch->excluded = term->kind == REGION_CONSTANT_TERM;
		}
	}
	for (size_t first = described, end; first < count; first = end) {
		for (end = first; end < count && regions[end].detail == regions[first].detail;)
			end++;
		if (end - first <= MOST_VECTORS)
			count_instance(regions + first, end - first, senses, terms);
		else
			problems_add(problems, PROBLEM_UNSUPPORTED, path, regions->start.line,
				     "a decision ran in more than %d ways", MOST_VECTORS);
	}
}

static int compare_sizes(const void *left, const void *right)
{
	return compare_numbers(((const struct branch_block *)left)->count,
			       ((const struct branch_block *)right)->count);
}

/* A tracefile tells the groups of a line apart only by their sizes. If two have the same size, the
 * line gets one group with all the terms, so that no term hides another. */
static void add_groups(struct branch_block *groups, size_t count, struct branch *senses,
		       struct coverage *coverage)
{
	struct branch_block joined = { senses, .line = groups->line, .type = BLOCK_CONDITIONS };
	bool sizes_differ = true;

	for (size_t i = 0; i < count; i++) {
		groups[i].branches = senses + joined.count;
		joined.count += groups[i].count;
	}
	sort_array(groups, count, sizeof(*groups), compare_sizes);
	for (size_t i = 1; i < count; i++)
		sizes_differ &= groups[i - 1].count != groups[i].count;
	for (size_t i = 0; i < (sizes_differ ? count : 1); i++)
		coverage_add_block(coverage, sizes_differ ? &groups[i] : &joined);
}

void regions_add_decisions(const struct region *regions, size_t count, struct coverage *coverage,
			   problem_list *problems)
{
	VECTOR(struct branch_block) groups = { 0 }; /* of one line */
	branch_list senses = { 0 };

	for (size_t first = 0, end; first < count; first = end) {
		const struct region *const site = &regions[first];
		const size_t before = senses.count;

		for (end = first; end < count && is_of_decision(&regions[end]) &&
				  same_site(site, &regions[end]);)
			end++;
		add_decision(site, end - first, &senses, coverage->key.path.data, problems);
		end += end == first;
		if (senses.count > before)
			*vector_push(&groups) =
				(struct branch_block){ .count = (uint32_t)(senses.count - before),
						       .line = site->start.line,
						       .type = BLOCK_CONDITIONS };
		if (groups.count > 0 &&
		    (end == count || regions[end].start.line != site->start.line)) {
			add_groups(groups.items, groups.count, senses.items, coverage);
			groups.count = senses.count = 0;
		}
	}
	vector_free(&groups);
	vector_free(&senses);
}
