/* The state of each line, as every listing shows it. */
#include "analysis/analyser.h"

uint32_t analysis_first_miss(const struct analysis *analysis)
{
	const struct source *const sum = &analysis->sum;

	for (size_t i = 0; i < sum->line_count; i++)
		if (sum->lines[i].count == 0)
			return sum->lines[i].number;
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		for (size_t i = 0; i < sum->blocks[type].count; i++)
			if (ratio_missed(branch_block_ratio(&sum->blocks[type].items[i])) > 0)
				return sum->blocks[type].items[i].line;
	return 0;
}

static void find_records(struct line_walk *walk, struct line_state *state)
{
	const struct source *const sum = &walk->analysis->sum;

	while (walk->line < sum->line_count && sum->lines[walk->line].number < state->number)
		walk->line++;
	if (walk->line < sum->line_count && sum->lines[walk->line].number == state->number)
		state->record = &sum->lines[walk->line];
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		const struct block_list *const all = &sum->blocks[type];
		size_t *const at = &walk->blocks[type];

		for (; *at < all->count && all->items[*at].line <= state->number; ++*at) {
			if (all->items[*at].line < state->number)
				continue;
			if (state->blocks[type].count++ == 0)
				state->blocks[type].items = &all->items[*at];
			ratio_add(&state->branches, branch_block_ratio(&all->items[*at]));
		}
	}
}

static enum change_list difference_of(const struct analysis *analysis, const struct line *record)
{
	const struct source_changes *const changes = analysis->changes;
	const enum category category =
		changes->categories[KIND_LINES][record - analysis->sum.lines];

	if (category == CATEGORY_LBC)
		return LOST_LINES;
	if (line_set_has(&changes->summary.lists[LOST_BRANCHES], record->number))
		return LOST_BRANCHES;
	if (category == CATEGORY_GBC)
		return GAINED_LINES;
	if (line_set_has(&changes->summary.lists[GAINED_BRANCHES], record->number))
		return GAINED_BRANCHES;
	return CHANGE_LISTS;
}

static void find_changes(struct line_walk *walk, struct line_state *state)
{
	const struct source_changes *const changes = walk->analysis->changes;

	while (walk->added < changes->added.count &&
	       changes->added.items[walk->added].last < state->number)
		walk->added++;
	if (walk->added < changes->added.count &&
	    changes->added.items[walk->added].first <= state->number)
		state->account = changes->added.items[walk->added].account;
	if (state->record && changes->categories[KIND_LINES])
		state->difference = difference_of(walk->analysis, state->record);
}

static bool is_unused(struct line_walk *walk, uint32_t number)
{
	const struct analysis *const analysis = walk->analysis;
	const uint64_t count = analysis->totals.unused.functions;

	while (walk->unused < count && analysis->unused[walk->unused].lines.last < number)
		walk->unused++;
	return walk->unused < count && analysis->unused[walk->unused].lines.first <= number &&
	       account_of(&analysis->workings->accountant, number) == ACCOUNT_UNMEASURED;
}

static enum line_class class_of(struct line_walk *walk, const struct line_state *state)
{
	if (state->record && state->record->count == 0)
		return LINE_MISSED;
	if (ratio_missed(state->branches) > 0)
		return LINE_PARTLY_HIT;
	if (state->record || state->branches.found > 0)
		return LINE_HIT;
	if (state->account == ACCOUNT_MISSED)
		return LINE_MISSED;
	if (state->account == ACCOUNT_UNMEASURED)
		return LINE_UNMEASURED;
	if (state->account == ACCOUNT_EXCLUDED)
		return LINE_EXCLUDED;
	if (is_unused(walk, state->number))
		return LINE_UNUSED;
	return exclusion_of(&walk->analysis->workings->exclusions, state->number) == EXCLUDES_LINE
		       ? LINE_EXCLUDED
		       : LINE_NOT_CODE;
}

struct line_state line_walk_to(struct line_walk *walk, uint32_t number)
{
	struct line_state state = { .number = number,
				    .account = ACCOUNTS,
				    .difference = CHANGE_LISTS };

	find_records(walk, &state);
	if (walk->analysis->changes)
		find_changes(walk, &state);
	state.class = class_of(walk, &state);
	return state;
}
