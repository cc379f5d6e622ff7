/* The findings on branches and conditions, each with the lines that it kept from running. */
#include "analysis/analyser.h"
#include "analysis/findings.h"

/* If a line missed more branches than this that have no name, they are only counted. */
enum { MOST_UNNAMED = 12 };

struct finder {
	struct analysis *analysis;
	const struct source *source;
	finding_list findings;
	bool *is_explained;
};

static struct finding *add_finding(struct finder *finder, enum finding_kind kind, uint32_t line,
				   const struct branch_identity *branch)
{
	struct finding *const finding = vector_push(&finder->findings);

	*finding = (struct finding){ kind, { line, line }, .branch = branch };
	if (branch && branch->choice) {
		finding->lines =
			(struct line_range){ branch->choice->line, branch->choice->last_line };
		finding->text = branch->choice->text;
	}
	return finding;
}

/* Whether other findings have its cause. */
static bool is_implied(const struct branch_identity *identity, struct meaning meaning)
{
	const struct choice *const choice = meaning.choice;

	if (!meaning.was_reached || choice->kind == CHOICE_WHOLE)
		return true;
	if (choice->kind == CHOICE_CASE || choice->kind == CHOICE_NO_CASE)
		return meaning.sense == SENSE_FALSE;
	return identity->sense == SENSE_INNER && choice->has_senses &&
	       (choice->taken[SENSE_TRUE] == 0 || choice->taken[SENSE_FALSE] == 0);
}

static void add_named(struct finder *finder, const struct branch_block *block, uint32_t index,
		      const struct branch_identity *identity, struct meaning meaning)
{
	const struct route *const route = &block->branches[index].route;

	if (is_implied(identity, meaning) || meaning.choice->said & 1 << identity->sense)
		return;
	meaning.choice->said |= (uint8_t)(1 << identity->sense);
	add_finding(finder, FINDING_BRANCH, block->line, identity)->landing =
		route_line(route, block->line);
}

/* Only a build tells the instances of a line apart. */
static bool is_idle_instance(const struct branch_block *block, const struct line *line)
{
	return block->compiler != BY_UNKNOWN_COMPILER && line &&
	       !branch_block_is_from_regions(block) && !branch_block_is_hit(block) &&
	       block->type == BLOCK_BRANCHES &&
	       !(block->branches->route.traits & (ROUTE_TRACED | ROUTE_BLURRED));
}

static bool starts_uncalled_function(const struct source *source, uint32_t line)
{
	for (size_t i = source_find_function(source, line);
	     i < source->function_count && source->functions[i].start_line == line; i++)
		if (source->functions[i].count == 0)
			return true;
	return false;
}

/* The instances of a template often miss the same branch, which is said once. */
static void add_line(struct finder *finder, const struct block_list *blocks)
{
	const uint32_t number = blocks->items->line;
	const struct line *const line = source_line(finder->source, number);
	const struct branch_identity *unnamed[MOST_UNNAMED + 1];
	size_t count = 0;
	uint64_t idle = 0;

	for (const struct branch_block *block = blocks->items;
	     block < blocks->items + blocks->count; block++) {
		const uint64_t missed = ratio_missed(branch_block_ratio(block));

		if (missed == 0 || ((!line || line->count == 0) && !branch_block_is_hit(block)))
			continue;
		if (is_idle_instance(block, line)) {
			idle += missed;
			continue;
		}

		const struct branch_identity *const identities =
			branches_identify(finder->analysis, block);

		for (uint32_t k = 0; k < block->count; k++) {
			size_t same = 0;

			if (block->branches[k].excluded || block->branches[k].taken > 0)
				continue;
			if (identities[k].choice && block->type == BLOCK_BRANCHES) {
				add_named(finder, block, k, &identities[k],
					  analysis_meanings(finder->analysis, block)[k]);
				continue;
			}
			while (same < count &&
			       !branch_identity_equal(unnamed[same], &identities[k]))
				same++;
			if (same == count && count <= MOST_UNNAMED)
				unnamed[count++] = &identities[k];
		}
	}
	if (count > MOST_UNNAMED)
		add_finding(finder, FINDING_MANY_BRANCHES, number, unnamed[0])->ratio =
			block_list_ratio(blocks);
	for (size_t i = 0; count <= MOST_UNNAMED && i < count; i++)
		add_finding(finder, FINDING_BRANCH, number, unnamed[i])->landing =
			unnamed[i]->target == TARGET_LINE ? unnamed[i]->place : 0;
	if (idle > 0 && !starts_uncalled_function(finder->source, number))
		add_finding(finder, FINDING_IDLE_INSTANCE, number, NULL)->ratio.found = idle;
}

/* A missed branch is the cause of what its decision lacks for MC/DC. */
static bool misses_branches(struct finder *finder, const struct branch_block *group)
{
	const struct block_list *const blocks = &finder->source->blocks[BLOCK_BRANCHES];
	const struct branch_identity *const terms = branches_identify(finder->analysis, group);
	size_t next = block_list_find(blocks, group->line);

	for (uint32_t k = 0; k < group->count; k++)
		if (terms[k].choice && terms[k].choice->said)
			return true;
	return ratio_missed(block_list_ratio_on(blocks, group->line, &next)) > 0;
}

static void add_lines(struct finder *finder, enum block_type type)
{
	const struct block_list *const blocks = &finder->source->blocks[type];

	for (size_t first = 0, end = 0; first < blocks->count; first = end) {
		struct branch_block *const block = &blocks->items[first];

		while (end < blocks->count && blocks->items[end].line == block->line)
			end++;
		if (type == BLOCK_BRANCHES || !misses_branches(finder, block))
			add_line(finder, &(struct block_list){ block, end - first });
	}
}

static bool is_free(const struct finder *finder, size_t index, uint32_t last)
{
	return index < finder->source->line_count && finder->source->lines[index].number <= last &&
	       finder->source->lines[index].count == 0 && !finder->is_explained[index];
}

/* Gives the finding the missed lines that the lead begins with. They must go on from those that it
 * has. */
static void join_lead(struct finder *finder, struct finding *finding, struct lead lead)
{
	const struct line *const lines = finder->source->lines;
	const bool is_case =
		finding->branch->choice && finding->branch->choice->kind == CHOICE_CASE;
	size_t index = source_find_line(finder->source, lead.shared_from);

	while (index < finder->source->line_count && lines[index].number < lead.first &&
	       lines[index].count > 0)
		index++;
	if (finding->kept.first != 0 &&
	    (index == 0 || lines[index - 1].number != finding->kept.last))
		return;
	for (; is_free(finder, index, lead.last); index++) {
		finder->is_explained[index] = true;
		if (is_case && lines[index].number < lead.first)
			continue;
		finding->kept.first =
			finding->kept.first ? finding->kept.first : lines[index].number;
		finding->kept.last = lines[index].number;
	}
}

static void join_sense(struct finder *finder, struct finding *finding)
{
	const struct choice *const choice = finding->branch->choice;

	join_lead(finder, finding,
		  (struct lead){ choice->last_line + 1, choice->decision_line,
				 choice->last_line + 1 });
	join_lead(finder, finding, choice->leads[finding->branch->sense ^ choice->is_negated]);
}

/* For a branch whose sense is not known. */
static void join_guess(struct finder *finder, struct finding *finding)
{
	const struct source *const source = finder->source;
	const struct choice *const choice = finding->branch->choice;
	const size_t next = source_find_function(source, (uint64_t)finding->landing + 1);

	for (enum sense sense = SENSE_TRUE;
	     choice && sense <= SENSE_FALSE && finding->kept.first == 0; sense++)
		join_lead(finder, finding, choice->leads[sense]);
	if (finding->landing != 0 && finding->kept.first == 0 &&
	    source_line(source, finding->landing))
		join_lead(finder, finding,
			  (struct lead){ finding->landing,
					 next < source->function_count
						 ? source->functions[next].start_line - 1
						 : UINT32_MAX,
					 finding->landing });
}

/* Cases take their lines first, then conditions, of which the last of a decision comes first. */
static void join_lines(struct finder *finder)
{
	enum { CASES, SENSES, GUESSES, PASSES };

	for (int pass = CASES; pass < PASSES; pass++) {
		for (size_t i = finder->findings.count; i-- > 0;) {
			struct finding *const finding = &finder->findings.items[i];
			const struct branch_identity *const branch = finding->branch;

			if (finding->kind != FINDING_BRANCH || branch->is_of_instance)
				continue;
			if (!branch->choice || branch->sense > SENSE_FALSE ||
			    branch->choice->kind == CHOICE_MACRO) {
				if (pass == GUESSES)
					join_guess(finder, finding);
			} else if (pass == (branch->choice->kind == CHOICE_CASE ? CASES : SENSES)) {
				join_sense(finder, finding);
			}
		}
	}
}

const struct branch_findings *branch_findings_of(struct analysis *analysis)
{
	struct branch_findings *const found = &analysis->workings->branch_findings;
	struct finder finder = { analysis, .source = &analysis->sum };

	if (found->is_explained)
		return found;
	finder.is_explained = arena_zeroed(analysis->arena, bool, analysis->sum.line_count + 1);
	add_lines(&finder, BLOCK_BRANCHES);
	join_lines(&finder);
	add_lines(&finder, BLOCK_CONDITIONS);
	*found = (struct branch_findings){ vector_move_to(analysis->arena, &finder.findings),
					   finder.findings.count, finder.is_explained };
	return found;
}
