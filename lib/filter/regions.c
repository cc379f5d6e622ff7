#include "filter/regions.h"

#include <inttypes.h>

#include "filter/prune.h"
#include "model/region.h"
#include "model/sparse.h"

struct source regions_with_all_lines(const struct source *source, uint32_t last,
				     struct arena *arena)
{
	struct coverage *const coverage = coverage_new(arena, &source->key);

	coverage_add_source(coverage, source);
	for (uint32_t line = (uint32_t)smaller_of(last, regions_last_line(source)); line > 0;
	     line--)
		coverage_add_line(coverage, line, 0);
	return coverage_to_source(coverage);
}

/* The shards had no lines to check their LCOV_UNREACHABLE markers against. */
static void report_reached(const struct source *made, const line_set *lines, problem_list *problems)
{
	for (const struct line *line = made->lines; line < made->lines + made->line_count; line++)
		if (line->count > 0 && line_set_has(lines, line->number))
			problems_add(problems, PROBLEM_REACHED, made->key.path.data, line->number,
				     "the line is marked as unreachable, but ran %" PRIu64
				     " time%s",
				     line->count, plural(line->count));
}

static void prune_as_noted(const struct source *source, struct source *made, struct arena *arena,
			   problem_list *problems)
{
	line_set noted[(RECORD_ALL | RECORD_UNLESS_HIT) + 1] = { 0 }; /* by what to prune */

	for (size_t i = 0; i < source->pruned_count; i++)
		line_set_add(&noted[source->pruned[i].records & (COUNT_OF(noted) - 1)],
			     source->pruned[i].first, source->pruned[i].last);
	for (uint32_t records = 0; records < COUNT_OF(noted); records++) {
		if (noted[records].count == 0)
			continue;
		if (records == (RECORD_ALL | RECORD_UNLESS_HIT))
			report_reached(made, &noted[records], problems);
		prune(&(struct source_group){ made, 1, .arena = arena }, records, line_set_has,
		      &noted[records]);
		vector_free(&noted[records]);
	}
}

static struct source resolve(const struct source *source, struct arena *arena,
			     problem_list *problems)
{
	struct source made = regions_to_records(source, arena, problems);
	struct source rest = *source;

	prune_as_noted(source, &made, arena, problems);
	rest.region_count = rest.pruned_count = 0;
	if (rest.line_count == 0 && rest.blocks[BLOCK_BRANCHES].count == 0 &&
	    rest.blocks[BLOCK_CONDITIONS].count == 0) {
		rest.lines = made.lines;
		rest.line_count = made.line_count;
		memcpy(rest.blocks, made.blocks, sizeof(rest.blocks));
		return rest;
	}

	struct coverage *const sum = coverage_new(arena, &source->key);

	coverage_add_source(sum, &rest);
	coverage_add_source(sum, &made);
	return coverage_to_source(sum);
}

/* A test of a sparse capture has only the regions that ran. It takes the others from `shape`, as
 * one at 0 hides the region around it. Only what the test hit is kept. */
static struct source resolve_test(const struct source *test, const struct source *shape,
				  struct coverage *seen, struct arena *scratch,
				  problem_list *problems)
{
	struct coverage *const whole = coverage_new(scratch, &test->key);

	for (size_t i = 0; i < shape->region_count; i++) {
		struct region region = shape->regions[i];

		region.counts[0] = region.counts[1] = 0;
		if (region.kind <= REGION_BRANCH)
			coverage_add_region(whole, &region);
	}
	for (size_t i = 0; i < shape->pruned_count; i++)
		coverage_add_pruned(whole, shape->pruned[i]);
	coverage_add_source(whole, test);

	const struct source sum = coverage_to_source(whole);
	const struct source resolved = resolve(&sum, scratch, problems);
	struct source thin = sparse_thin_out(&resolved, seen);

	thin.key = test->key;
	return thin;
}

static void resolve_side(struct source_group *group, enum side side, bool is_sparse,
			 problem_list *problems)
{
	struct source shape = { 0 };
	struct coverage *seen = NULL;
	struct arena scratch = { 0 };

	for (struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		if (source->key.side != side || source->region_count == 0)
			continue;
		if (seen) {
			*source = resolve_test(source, &shape, seen, &scratch, problems);
			arena_reset(&scratch);
			continue;
		}
		shape = *source;
		*source = resolve(source, group->arena, problems);
		if (is_sparse && source->key.test.size == 0) {
			seen = coverage_new(group->arena, &source->key);
			coverage_add_source(seen, source);
		}
	}
	arena_free(&scratch);
}

void regions_resolve(struct source_group *group, bool is_fragment, bool is_sparse,
		     problem_list *problems)
{
	for (size_t i = 0; i < group->count; i++)
		group->from_regions |= group->sources[i].region_count > 0;
	for (enum side side = 0; group->from_regions && !is_fragment && side <= SIDE_ALIAS; side++)
		resolve_side(group, side, is_sparse, problems);
}

struct source regions_preview(const struct source *source, struct arena *arena)
{
	problem_list premature = { 0 };
	const struct source resolved = resolve(source, arena, &premature);

	problems_free(&premature);
	return resolved;
}
