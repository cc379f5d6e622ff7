#include "filter/prune.h"

#include "model/region.h"

struct pruning {
	line_test *test;
	const void *context;
	bool spares_hits;

	/* A test may read the whole line, and a generated line can have thousands of records. */
	uint64_t latest_line;
	bool latest_passed;
};

static bool keeps(struct pruning *pruning, uint32_t line, bool hit)
{
	if (hit && pruning->spares_hits)
		return true;
	if (line != pruning->latest_line) {
		pruning->latest_line = line;
		pruning->latest_passed = pruning->test(pruning->context, line);
	}
	return !pruning->latest_passed;
}

static void prune_lines(struct source *source, struct pruning *pruning)
{
	size_t kept = 0;

	for (size_t i = 0; i < source->line_count; i++)
		if (keeps(pruning, source->lines[i].number, source->lines[i].count > 0))
			source->lines[kept++] = source->lines[i];
	source->line_count = kept;
}

static void prune_functions(struct source *source, struct pruning *pruning)
{
	size_t kept = 0;

	for (size_t i = 0; i < source->function_count; i++)
		if (keeps(pruning, source->functions[i].start_line, source->functions[i].count > 0))
			source->functions[kept++] = source->functions[i];
	source->function_count = kept;
}

static void prune_blocks(struct block_list *blocks, struct pruning *pruning)
{
	size_t kept = 0;

	for (size_t i = 0; i < blocks->count; i++)
		if (keeps(pruning, blocks->items[i].line, branch_block_is_hit(&blocks->items[i])))
			blocks->items[kept++] = blocks->items[i];
	blocks->count = kept;
}

static void note_pruned(struct source *source, uint32_t records, const struct pruning *pruning,
			struct arena *arena)
{
	const uint32_t last = regions_last_line(source);
	struct coverage *const all = coverage_new(arena, &source->key);
	line_set lines = { 0 };

	for (uint32_t line = 1; line <= last; line++)
		if (pruning->test(pruning->context, line))
			line_set_add(&lines, line, line);
	for (size_t i = 0; i < source->pruned_count; i++)
		coverage_add_pruned(all, source->pruned[i]);
	for (size_t i = 0; i < lines.count; i++)
		coverage_add_pruned(all, (struct pruned_lines){ lines.items[i].first,
								lines.items[i].last, records });
	source->pruned = coverage_to_source(all).pruned;
	source->pruned_count = all->pruned.table.count;
	vector_free(&lines);
}

void prune(struct source_group *group, uint32_t records, line_test *test, const void *context)
{
	struct pruning pruning = { test, context, records & RECORD_UNLESS_HIT,
				   .latest_line = UINT64_MAX };

	for (struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		if (source->region_count > 0)
			note_pruned(source, records, &pruning, group->arena);
		if (records & RECORD_LINES)
			prune_lines(source, &pruning);
		if (records & RECORD_FUNCTIONS)
			prune_functions(source, &pruning);
		if (records & RECORD_BRANCHES)
			prune_blocks(&source->blocks[BLOCK_BRANCHES], &pruning);
		if (records & RECORD_CONDITIONS)
			prune_blocks(&source->blocks[BLOCK_CONDITIONS], &pruning);
	}
}
