/* Tells a reader which branch is meant, with whatever is known of it. */
#include "analysis/analyser.h"
#include "analysis/findings.h"

/* GCC labels a branch with block numbers, such as "3 -> 4", which tell a reader nothing. */
static bool is_descriptive(struct span label)
{
	for (size_t i = 0; i < label.size; i++)
		if (!is_digit(label.data[i]) && !strchr(" ->", label.data[i]))
			return true;
	return false;
}

static enum branch_target target_of(const struct branch *branch)
{
	const enum branch_target target = branch->route.target;

	return target == TARGET_UNCERTAIN  ? TARGET_UNKNOWN
	       : target == TARGET_DEAD_END ? TARGET_LINE
					   : target;
}

static uint32_t place_of(const struct branch_block *block, const struct branch *branch)
{
	if (route_has_line(&branch->route))
		return route_line(&branch->route, block->line);
	return target_of(branch) >= TARGET_TRUE ? branch->route.column : 0;
}

struct twins {
	bool are_several;
	bool was_taken;
};

/* Finds the branches that share their target with another, as the two ways out of `a && b` do. */
static struct twins *twins_of(struct table *table, enum branch_target target, uint32_t place,
			      struct arena *arena)
{
	void **const found = table_enter(table, arena, hash_pair(target, place), NULL, NULL);

	if (*found)
		((struct twins *)*found)->are_several = true;
	else
		*found = arena_zeroed(arena, struct twins, 1);
	return *found;
}

/* The conditions of the one decision on the group's line that has so many; or NULL. */
static struct choice *const *find_terms(struct analysis *analysis, const struct branch_block *group)
{
	const struct block_list *const blocks = &analysis->sum.blocks[BLOCK_BRANCHES];
	struct choice *const *terms = NULL;

	for (size_t i = block_list_find(blocks, group->line);
	     i < blocks->count && blocks->items[i].line == group->line; i++) {
		const struct meaning *const meanings =
			analysis_meanings(analysis, &blocks->items[i]);

		for (uint32_t k = 0; meanings && k < blocks->items[i].count; k++) {
			const struct choice *const choice = meanings[k].choice;

			if (!choice || choice->kind != CHOICE_CONDITION || choice->is_compound ||
			    2 * choice->part_count != group->count ||
			    (terms && terms[0] != choice->parts[0]))
				return NULL;
			terms = choice->parts;
		}
	}
	return terms;
}

static struct branch_identity identify_condition(const struct branch_block *block, uint32_t index,
						 struct span label, bool has_twin,
						 const struct choice *term)
{
	struct branch_identity identity = { BLOCK_CONDITIONS, term, .sense = index % 2 };

	/* GCC's senses are those of its own tests. */
	if (branch_block_is_from_regions(block))
		identity.sense = SENSE_EITHER;
	else if (term && term->is_negated)
		identity.choice = NULL;
	if (identity.choice)
		return identity;
	identity.label = label;
	identity.place = label.size ? 0 : place_of(block, &block->branches[index]);
	if (label.size == 0 && identity.place == 0)
		identity.terms = block->count / 2;
	if ((has_twin && identity.place != 0) || identity.terms > 0)
		identity.position = index / 2 + 1;
	return identity;
}

static struct branch_identity identify_choice(const struct branch *branch, struct meaning meaning)
{
	const struct choice *const choice = meaning.choice;
	struct branch_identity identity = { BLOCK_BRANCHES, choice, .sense = meaning.sense };

	if (branch->taken > 0 || meaning.sense > SENSE_FALSE || choice->taken[meaning.sense] == 0 ||
	    choice->kind == CHOICE_MACRO)
		return identity;
	if (choice->is_compound || choice->kind == CHOICE_CASE)
		identity.sense = SENSE_INNER;
	else
		identity.is_of_instance = true;
	return identity;
}

static struct branch_identity identify_branch(const struct branch_block *block, uint32_t index,
					      struct span label, const struct twins *twins,
					      bool has_stayed)
{
	const struct branch *const branch = &block->branches[index];

	if (target_of(branch) == TARGET_UNKNOWN)
		return (struct branch_identity){ BLOCK_BRANCHES, .label = label,
						 .position = label.size ? 0 : index + 1,
						 .is_exception = branch->kind == BRANCH_EXCEPTION };
	return (struct branch_identity){ BLOCK_BRANCHES,
					 .target = target_of(branch),
					 .place = place_of(block, branch),
					 .position = twins->are_several ? index + 1 : 0,
					 .stays_on_line = route_has_line(&branch->route) &&
							  branch->route.line == 0,
					 .has_detour = twins->was_taken || has_stayed };
}

static bool has_sibling(const struct analysis *analysis, const struct branch_block *block)
{
	const struct block_list *const all = &analysis->sum.blocks[block->type];

	return (block > all->items && block[-1].line == block->line) ||
	       (block + 1 < all->items + all->count && block[1].line == block->line);
}

const struct branch_identity *branches_identify(struct analysis *analysis,
						const struct branch_block *block)
{
	struct arena *const arena = analysis->arena;
	const bool is_mcdc = block->type == BLOCK_CONDITIONS;
	const struct meaning *const meanings = is_mcdc ? NULL : analysis_meanings(analysis, block);
	struct choice *const *const terms = is_mcdc ? find_terms(analysis, block) : NULL;
	struct branch_identity *const identities =
		arena_array(arena, struct branch_identity, block->count);
	struct twins **const twins = arena_array(arena, struct twins *, block->count);
	bool has_stayed = has_sibling(analysis, block);
	struct table targets = { 0 };
	struct span labels = block->labels;
	struct span label = { 0 };

	for (uint32_t i = 0; i < block->count; i++) {
		const struct branch *const branch = &block->branches[i];

		has_stayed |= branch->taken > 0 &&
			      (route_has_line(&branch->route) ? branch->route.line == 0
							      : target_of(branch) != TARGET_RETURN);
		if (meanings && meanings[i].choice)
			continue;
		twins[i] = twins_of(&targets, target_of(branch), place_of(block, branch), arena);
		twins[i]->was_taken |= branch->taken > 0;
	}
	for (uint32_t i = 0; i < block->count; i++) {
		if (!is_mcdc || i % 2 == 0) /* the two senses of a condition have one label */
			label = span_cut(&labels, '\n');
		if (!is_descriptive(label))
			label = SPAN("");
		if (is_mcdc)
			identities[i] = identify_condition(block, i, label, twins[i]->are_several,
							   terms ? terms[i / 2] : NULL);
		else if (meanings && meanings[i].choice)
			identities[i] = identify_choice(&block->branches[i], meanings[i]);
		else
			identities[i] = identify_branch(block, i, label, twins[i], has_stayed);
	}
	return identities;
}

bool branch_identity_equal(const struct branch_identity *a, const struct branch_identity *b)
{
	return a->type == b->type && a->choice == b->choice && a->sense == b->sense &&
	       a->target == b->target && a->place == b->place && a->position == b->position &&
	       a->terms == b->terms && a->is_exception == b->is_exception &&
	       span_equal(a->label, b->label);
}
