#include "filter/regions.h"

#include <inttypes.h>

#include "model/region.h"
#include "model/sparse.h"

static uint32_t last_line_of(const struct source *source)
{
	uint64_t last = 0;

	for (const struct region *region = source->regions;
	     region < source->regions + source->region_count; region++)
		last = larger_of(last, region_makes_lines(region) ? region->end.line
								  : region->start.line);
	return (uint32_t)last;
}

void regions_note_pruned(struct source *source, uint32_t records, line_test *test,
			 const void *context, struct arena *arena)
{
	if (source->region_count == 0)
		return;

	const uint32_t last = last_line_of(source);
	line_set pruned = { 0 };

	for (uint32_t line = 1; line <= last; line++)
		if (test(context, line))
			line_set_add(&pruned, line, line);

	struct region *const regions =
		arena_array(arena, struct region, source->region_count + pruned.count);

	memcpy(regions, source->regions, source->region_count * sizeof(*regions));
	for (size_t i = 0; i < pruned.count; i++)
		regions[source->region_count++] = (struct region){
			.start.line = pruned.items[i].first,
			.end.line = pruned.items[i].last,
			.kind = REGION_PRUNED,
			.detail = records,
		};
	source->regions = regions;
	sort_array(regions, source->region_count, sizeof(*regions), compare_regions);
	vector_free(&pruned);
}

struct source regions_with_all_lines(const struct source *source, uint32_t last,
				     struct arena *arena)
{
	struct coverage *const coverage = coverage_new(arena, &source->key);

	coverage_add_source(coverage, source);
	for (uint32_t line = (uint32_t)smaller_of(last, last_line_of(source)); line > 0; line--)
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

	for (const struct region *region = source->regions;
	     region < source->regions + source->region_count; region++)
		if (region->kind == REGION_PRUNED && region->detail < COUNT_OF(noted))
			line_set_add(&noted[region->detail], region->start.line, region->end.line);
	for (uint32_t records = 0; records < COUNT_OF(noted); records++) {
		if (noted[records].count == 0)
			continue;
		if (records & RECORD_UNLESS_HIT)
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
	rest.region_count = 0;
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
		if (region.kind <= REGION_BRANCH || region.kind == REGION_PRUNED)
			coverage_add_region(whole, &region);
	}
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
