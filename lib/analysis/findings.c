#include "analysis/findings.h"

#include <inttypes.h>

#include "analysis/analyser.h"
#include "base/table.h"

/* If a line missed more branches than this, they are only counted. */
enum { MOST_NAMED = 12 };

/* GCC labels a branch with block numbers, such as "3 -> 4", which tell a reader nothing. */
static bool is_descriptive(struct span label)
{
	for (size_t i = 0; i < label.size; i++)
		if (!is_digit(label.data[i]) && !strchr(" ->", label.data[i]))
			return true;
	return false;
}

/* Finds the branches that share their target with another, as the two ways out of `a && b` do. */
static const bool *find_twins(const struct branch_block *block, struct arena *arena)
{
	bool *const has_twin = arena_zeroed(arena, bool, block->count);
	struct table first_with_target = { 0 };

	for (uint32_t i = 0; i < block->count; i++) {
		const struct branch *const branch = &block->branches[i];

		if (branch->target == TARGET_UNKNOWN || branch->target == TARGET_SEVERAL ||
		    (block->type == BLOCK_CONDITIONS && branch->place == 0))
			continue;

		void **const first =
			table_enter(&first_with_target, arena,
				    hash_pair(branch->target, branch->place), NULL, NULL);

		if (*first)
			has_twin[i] = *(bool *)*first = true;
		else
			*first = &has_twin[i];
	}
	return has_twin;
}

static struct branch_identity identify_condition(const struct branch_block *block, uint32_t index,
						 struct span label, bool has_twin)
{
	struct branch_identity identity = { BLOCK_CONDITIONS, .label = label,
					    .place =
						    label.size ? 0 : block->branches[index].place };

	if (label.size == 0 && identity.place == 0)
		identity.terms = block->count / 2;
	if (has_twin || identity.terms > 0)
		identity.position = index / 2 + 1;
	if (!branch_block_is_from_regions(block))
		identity.sense = index % 2 ? SENSE_FALSE : SENSE_TRUE;
	return identity;
}

static struct branch_identity identify_branch(const struct branch_block *block, uint32_t index,
					      struct span label, bool has_twin)
{
	const struct branch *const branch = &block->branches[index];

	if (branch->target == TARGET_UNKNOWN || branch->target == TARGET_SEVERAL)
		return (struct branch_identity){ BLOCK_BRANCHES, .label = label,
						 .position = label.size ? 0 : index + 1,
						 .is_exception = branch->kind == BRANCH_EXCEPTION };
	return (struct branch_identity){ BLOCK_BRANCHES, branch->target, branch->place,
					 .position = has_twin ? index + 1 : 0,
					 .stays_on_line = branch->target == TARGET_LINE &&
							  branch->place == block->line };
}

const struct branch_identity *branches_identify(const struct branch_block *block,
						struct arena *arena)
{
	struct branch_identity *const identities =
		arena_array(arena, struct branch_identity, block->count);
	const bool *const has_twin = find_twins(block, arena);
	const bool is_mcdc = block->type == BLOCK_CONDITIONS;
	struct span labels = block->labels;
	struct span label = { 0 };

	for (uint32_t i = 0; i < block->count; i++) {
		if (!is_mcdc || i % 2 == 0) /* the two senses of a condition have one label */
			label = span_cut(&labels, '\n');
		identities[i] = (is_mcdc ? identify_condition : identify_branch)(
			block, i, is_descriptive(label) ? label : SPAN(""), has_twin[i]);
	}
	return identities;
}

bool branch_identity_equal(const struct branch_identity *a, const struct branch_identity *b)
{
	return a->type == b->type && a->target == b->target && a->place == b->place &&
	       a->position == b->position && a->terms == b->terms && a->sense == b->sense &&
	       a->is_exception == b->is_exception && span_equal(a->label, b->label);
}

struct collector {
	const struct analysis *analysis;
	const struct source *source;
	finding_list *findings;
	line_set uncalled; /* the bodies of the functions that were listed */
};

/* With a diff or a baseline, only the added lines are. */
static bool is_wanted(const struct collector *collector, uint32_t line)
{
	return !collector->analysis->changes ||
	       line_map_old_line(collector->analysis->workings->map, line) == 0;
}

/* The result is valid until the next is added. */
static struct finding *add_finding(struct collector *collector, enum finding_kind kind,
				   uint32_t first, uint32_t last)
{
	const uint32_t order = (uint32_t)collector->findings->count;
	struct finding *const finding = vector_push(collector->findings);

	*finding = (struct finding){ kind, { first, last }, .order = order };
	return finding;
}

/* If a line of the body ran, the function shares it with another, or was inlined. Then only the
 * function is listed here, and its missed lines are left to add_missed_lines(). */
static void add_uncalled(struct collector *collector, const struct family *family)
{
	const struct source *const source = collector->source;
	const uint32_t start = family->first->function->start_line;
	const uint32_t end = (uint32_t)larger_of(family->first->function->end_line, start);
	uint64_t missed = 0;
	bool is_whole = true;

	if (!is_wanted(collector, start))
		return;
	for (size_t i = source_find_line(source, start);
	     is_whole && i < source->line_count && source->lines[i].number <= end; i++) {
		const struct line *const line = &source->lines[i];

		missed += line->count == 0;
		is_whole = (line->count == 0 || line->number == start || line->number == end) &&
			   is_wanted(collector, line->number);
	}

	struct finding *const finding =
		add_finding(collector, FINDING_NEVER_CALLED, start, is_whole ? end : start);

	finding->function = family->first->name;
	if (is_whole && missed > 0) {
		finding->ratio.found = missed;
		line_set_add(&collector->uncalled, start, end);
	}
}

/* A function within one that was never called, such as a lambda, is no finding of its own. */
static void add_functions(struct collector *collector)
{
	const struct source *const source = collector->source;

	for (size_t first = 0, end; first < source->function_count; first = end) {
		const struct function *const function = &source->functions[first];
		const line_set *const uncalled = &collector->uncalled;
		bool all_called = true;

		end = source_end_of_aliases(source, first);
		for (size_t i = first; i < end; i++)
			all_called &= source->functions[i].count > 0;
		if (all_called ||
		    (uncalled->count > 0 &&
		     function->start_line < uncalled->items[uncalled->count - 1].last))
			continue;

		const struct family_list families =
			analysis_families(collector->analysis, first, end);

		for (size_t i = 0; i < families.count; i++)
			if (families.items[i].calls == 0)
				add_uncalled(collector, &families.items[i]);
	}
}

static bool is_missed(const struct collector *collector, const struct line *line)
{
	return line->count == 0 && !line_set_has(&collector->uncalled, line->number);
}

/* A run goes on over lines that have no code, and ends where a function begins. */
static void add_missed_lines(struct collector *collector)
{
	const struct source *const source = collector->source;
	const struct line *const end = source->lines + source->line_count;
	size_t function = 0;

	for (const struct line *line = source->lines; line < end; line++) {
		if (!is_missed(collector, line))
			continue;

		const uint32_t first = line->number;

		while (function < source->function_count &&
		       source->functions[function].start_line <= first)
			function++;
		while (line + 1 < end && is_missed(collector, line + 1) &&
		       (function == source->function_count ||
			line[1].number < source->functions[function].start_line))
			line++;
		add_finding(collector, FINDING_NOT_RUN, first, line->number);
	}
}

static bool has_run(const struct source *source, const struct branch_block *block)
{
	const struct line *const line = source_line(source, block->line);

	return line ? line->count > 0 : branch_block_is_hit(block);
}

/* The instances of a template often miss the same branch, which is said once. */
static void add_branches_of_line(struct collector *collector, const struct block_list *blocks)
{
	const uint32_t line = blocks->items->line;
	const struct branch_identity *missed[MOST_NAMED + 1];
	size_t count = 0;

	for (const struct branch_block *block = blocks->items;
	     block < blocks->items + blocks->count; block++) {
		const struct branch_identity *identities = NULL;

		for (uint32_t k = 0; k < block->count && count <= MOST_NAMED; k++) {
			size_t same = 0;

			if (block->branches[k].excluded || block->branches[k].taken > 0)
				continue;
			if (!identities)
				identities = branches_identify(block, collector->analysis->arena);
			while (same < count && !branch_identity_equal(missed[same], &identities[k]))
				same++;
			if (same == count)
				missed[count++] = &identities[k];
		}
	}
	if (count > MOST_NAMED) {
		struct finding *const finding =
			add_finding(collector, FINDING_MANY_BRANCHES, line, line);

		finding->branch = missed[0];
		finding->ratio = block_list_ratio(blocks);
		return;
	}
	for (size_t i = 0; i < count; i++)
		add_finding(collector, FINDING_BRANCH, line, line)->branch = missed[i];
}

static void add_branches(struct collector *collector, const struct block_list *blocks)
{
	for (size_t first = 0, end = 0; first < blocks->count; first = end) {
		struct branch_block *const block = &blocks->items[first];

		while (end < blocks->count && blocks->items[end].line == block->line)
			end++;
		if (is_wanted(collector, block->line) && has_run(collector->source, block))
			add_branches_of_line(collector, &(struct block_list){ block, end - first });
	}
}

/* Branches and conditions stay in the order of their discovery, whether they are named or counted.
 */
static int compare_findings(const void *left, const void *right)
{
	const struct finding *const a = left;
	const struct finding *const b = right;
	const int order = compare_numbers(a->kind - (a->kind == FINDING_MANY_BRANCHES),
					  b->kind - (b->kind == FINDING_MANY_BRANCHES));

	if (a->lines.first != b->lines.first)
		return compare_numbers(a->lines.first, b->lines.first);
	return order ? order : compare_numbers(a->order, b->order);
}

static void add_ranges(struct collector *collector, enum change_list list)
{
	const line_set *const ranges = &collector->analysis->changes->summary.lists[list];

	for (size_t i = 0; i < ranges->count; i++) {
		struct line_range lines = ranges->items[i];

		/* The functions that were never called have been listed. */
		while (list == ADDED_MISSED && lines.first <= lines.last &&
		       line_set_has(&collector->uncalled, lines.first))
			lines.first++;
		if (lines.first <= lines.last)
			add_finding(collector,
				    list == ADDED_MISSED ? FINDING_NOT_RUN : FINDING_CHANGE,
				    lines.first, lines.last)
				->list = list;
	}
}

/* Names the first member of each family, of those from `first` up to `end`, that is in the list. */
static void add_differing_calls(struct collector *collector, size_t first, size_t end,
				enum change_list list)
{
	const struct source *const source = collector->source;
	const uint8_t *const categories = collector->analysis->changes->categories[KIND_FUNCTIONS];
	const enum category category = list == LOST_COVERAGE ? CATEGORY_LBC : CATEGORY_GBC;
	const uint32_t line = source->functions[first].start_line;

	if (!memchr(categories + first, (int)category, end - first))
		return;

	const struct family_list families = analysis_families(collector->analysis, first, end);

	for (size_t i = 0; i < families.count; i++) {
		const struct family_member *member = families.items[i].first;

		while (member && categories[member->function - source->functions] != category)
			member = member->next;
		if (!member)
			continue;

		struct finding *const finding =
			add_finding(collector, FINDING_CALLS_DIFFER, line, line);

		finding->function = member->name;
		finding->list = list + KIND_FUNCTIONS;
	}
}

/* `list` is LOST_COVERAGE or GAINED_COVERAGE. A branch is named only if its line is not. */
static void add_differences(struct collector *collector, enum change_list list)
{
	const line_set *const lists = collector->analysis->changes->summary.lists;
	const line_set *const branches = &lists[list + KIND_BRANCHES];

	for (size_t first = 0, end; first < collector->source->function_count; first = end) {
		end = source_end_of_aliases(collector->source, first);
		add_differing_calls(collector, first, end, list);
	}
	add_ranges(collector, list);
	for (size_t i = 0; i < branches->count; i++)
		for (uint64_t line = branches->items[i].first; line <= branches->items[i].last;
		     line++)
			if (!line_set_has(&lists[list], (uint32_t)line))
				add_finding(collector, FINDING_CHANGE, (uint32_t)line,
					    (uint32_t)line)
					->list = list + KIND_BRANCHES;
}

void findings_collect(const struct analysis *analysis, finding_list *findings)
{
	const struct source_changes *const changes = analysis->changes;
	struct collector collector = { analysis, &analysis->sum, .findings = findings };

	if (!changes || changes->added.count > 0) {
		add_functions(&collector);
		for (enum block_type type = 0; type < BLOCK_TYPES; type++)
			add_branches(&collector, &analysis->sum.blocks[type]);
	}
	if (changes) {
		add_ranges(&collector, ADDED_MISSED);
		add_ranges(&collector, ADDED_UNMEASURED);
		add_ranges(&collector, ADDED_COMPILED_OUT);
	} else {
		add_missed_lines(&collector);
	}
	if (changes && changes->categories[KIND_LINES]) {
		add_differences(&collector, LOST_COVERAGE);
		add_differences(&collector, GAINED_COVERAGE);
		add_ranges(&collector, UNDECIDED_LOSS);
	}
	vector_sort(findings, compare_findings);
	vector_free(&collector.uncalled);
}
