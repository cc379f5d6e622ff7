/* Sorts each line, function and branch into its category against the baseline, as genhtml does. */
#include "analysis/analyser.h"
#include "cxx/outline.h"

/* What a record was in the baseline. */
enum past { PAST_ADDED, PAST_NO_RECORD, PAST_MISSED, PAST_HIT };

struct comparison {
	struct analysis *analysis;
	bool has_drift; /* the baseline is not from the start of the diff */
	struct source_changes *changes;
	struct line_map map;
	const struct source *now;
	const struct source *before;
	struct arena *arena;
};

static enum past past_of(uint64_t count)
{
	return count > 0 ? PAST_HIT : PAST_MISSED;
}

static enum category category_of(enum past past, uint64_t count)
{
	static const enum category categories[][2] = {
		[PAST_ADDED] = { CATEGORY_UNC, CATEGORY_GNC },
		[PAST_NO_RECORD] = { CATEGORY_UIC, CATEGORY_GIC },
		[PAST_MISSED] = { CATEGORY_UBC, CATEGORY_GBC },
		[PAST_HIT] = { CATEGORY_LBC, CATEGORY_CBC },
	};

	return categories[past][count > 0];
}

static enum owner owner_of(const struct comparison *comparison, uint32_t line)
{
	struct analysis *const analysis = comparison->analysis;
	struct source_text *const text =
		analysis->file.language.may_be_c ? source_file_text(&analysis->file) : NULL;
	const struct outline *const outline = text ? text_outline(text) : NULL;

	return drift_owner(analysis->workings->analyser->drift,
			   outline && line <= outline->line_count
				   ? outline->functions[outline->lines[line].function].name
				   : SPAN(""));
}

/* Adds a line to the last range, if no record lies between them. */
static void extend_over_gaps(line_set *set, const struct source *source, uint32_t line)
{
	const uint32_t last = set->count > 0 ? set->items[set->count - 1].last : 0;
	const bool follows = last > 0 && source_find_line(source, (uint64_t)last + 1) ==
						 source_find_line(source, line);

	line_set_add(set, follows ? last : line, line);
}

/* Takes what the target branch did as if the baseline had it already, in its totals too. */
static enum past without_drift(const struct comparison *comparison, enum kind kind, enum past past,
			       uint32_t line, uint64_t count)
{
	struct change_summary *const summary = &comparison->changes->summary;
	struct ratio *const before = totals_at(&summary->counts.before, kind);
	const enum past now = past_of(count);

	if (!comparison->has_drift || past == now)
		return past;

	const enum owner owner = past != PAST_ADDED ? owner_of(comparison, line)
				 : line_map_old_line(comparison->analysis->workings->map, line)
					 ? OWNER_TARGET
					 : OWNER_REQUEST;

	if (owner == OWNER_TARGET) {
		before->found += past < PAST_MISSED;
		before->hit = before->hit + (now == PAST_HIT) - (past == PAST_HIT);
	} else if (owner == OWNER_UNKNOWN && past == PAST_HIT) {
		summary->counts.undecided[kind]++;
		if (kind == KIND_LINES)
			extend_over_gaps(&summary->lists[UNDECIDED_LOSS], comparison->now, line);
	} else {
		return past;
	}
	return now;
}

/* Counts a record that is in the source now. Its range in a list begins at `since`. */
static uint8_t count_present(const struct comparison *comparison, enum kind kind,
			     enum category category, uint32_t since, uint32_t line)
{
	struct change_summary *const summary = &comparison->changes->summary;

	summary->counts.categories[kind][category]++;
	if (category == CATEGORY_LBC || category == CATEGORY_GBC)
		line_set_add(&summary->lists[list_of_kind(
				     category == CATEGORY_LBC ? LOST_LINES : GAINED_LINES, kind)],
			     since, line);
	return (uint8_t)category;
}

static bool is_removed(const struct comparison *comparison, uint32_t old_line)
{
	return old_line > 0 && line_map_new_line(comparison->map, old_line) == 0;
}

/* A line that ran has lost its record. It has lost its coverage too, unless it is excluded,
 * compiled out, no code, or seen to have run. */
static void count_vanished(const struct comparison *comparison, uint32_t line)
{
	struct change_summary *const summary = &comparison->changes->summary;
	struct accountant *const accountant = &comparison->analysis->workings->accountant;
	const enum account account = line > 0 && source_file_text(&comparison->analysis->file)
					     ? account_of(accountant, line)
					     : ACCOUNT_NOT_CODE;

	if (account != ACCOUNT_UNMEASURED && account != ACCOUNT_MISSED)
		return;

	const bool is_undecided =
		comparison->has_drift && owner_of(comparison, line) == OWNER_UNKNOWN;
	line_set *const list = &summary->lists[is_undecided ? UNDECIDED_LOSS : LOST_LINES];
	const uint32_t last = list->count > 0 ? list->items[list->count - 1].last : 0;
	uint32_t next = last + 1;

	while (last > 0 && next < line && account_of(accountant, next) == ACCOUNT_NOT_CODE)
		next++;
	line_set_add(list, last > 0 && next == line ? last : line, line);
	summary->counts.undecided[KIND_LINES] += is_undecided;
	summary->counts.vanished_lines += !is_undecided;
}

/* Counts a record that only the baseline has. `is_replaced` makes it count as removed. */
static void count_gone(const struct comparison *comparison, enum kind kind, uint32_t old_line,
		       bool is_replaced, uint64_t count)
{
	static const enum category categories[2][2] = { { CATEGORY_EUB, CATEGORY_ECB },
							{ CATEGORY_DUB, CATEGORY_DCB } };
	struct change_counts *const counts = &comparison->changes->summary.counts;
	const bool is_gone = is_removed(comparison, old_line);

	if (comparison->has_drift &&
	    (is_gone ? !line_map_shares_removal(comparison->map, old_line,
						comparison->analysis->workings->map)
		     : owner_of(comparison, line_map_new_line(comparison->map, old_line)) ==
			       OWNER_TARGET)) {
		totals_at(&counts->before, kind)->found--;
		totals_at(&counts->before, kind)->hit -= count > 0;
	} else {
		counts->categories[kind][categories[is_gone || is_replaced][count > 0]]++;
		if (kind == KIND_LINES && !is_gone && count > 0)
			count_vanished(comparison, line_map_new_line(comparison->map, old_line));
	}
}

/* Sets *old_line, and returns false if the line was added. Line 0 stays what it is. */
static bool find_old_line(const struct comparison *comparison, uint32_t line, uint32_t *old_line)
{
	*old_line = line_map_old_line(comparison->map, line);
	return *old_line > 0 || line == 0;
}

static const uint8_t *compare_lines(const struct comparison *comparison)
{
	const struct source *const now = comparison->now;
	const struct line *const old = comparison->before->lines;
	const size_t old_count = comparison->before->line_count;
	uint8_t *const categories = arena_array(comparison->arena, uint8_t, now->line_count + 1);
	size_t next = 0;

	for (size_t i = 0; i < now->line_count; i++) {
		const struct line *const line = &now->lines[i];
		enum past past = PAST_ADDED;
		uint32_t old_line;

		if (find_old_line(comparison, line->number, &old_line)) {
			for (; next < old_count && old[next].number < old_line; next++)
				count_gone(comparison, KIND_LINES, old[next].number, false,
					   old[next].count);
			past = next < old_count && old[next].number == old_line
				       ? past_of(old[next++].count)
				       : PAST_NO_RECORD;
		}

		const enum category category = category_of(
			without_drift(comparison, KIND_LINES, past, line->number, line->count),
			line->count);
		const bool continues = i > 0 && categories[i - 1] == category;

		categories[i] =
			count_present(comparison, KIND_LINES, category,
				      continues ? line[-1].number : line->number, line->number);
	}
	for (; next < old_count; next++)
		count_gone(comparison, KIND_LINES, old[next].number, false, old[next].count);
	return categories;
}

/* For each of the source's lines, how many before it were added (or, in the baseline, removed). */
static const uint32_t *count_edited(const struct comparison *comparison,
				    const struct source *source)
{
	uint32_t *const counts = arena_zeroed(comparison->arena, uint32_t, source->line_count + 1);
	uint32_t unused;

	for (size_t i = 0; i < source->line_count; i++) {
		const uint32_t line = source->lines[i].number;

		counts[i + 1] = counts[i] + (source == comparison->now
						     ? !find_old_line(comparison, line, &unused)
						     : is_removed(comparison, line));
	}
	return counts;
}

static bool body_is_edited(const struct source *source, const uint32_t *edited,
			   const struct function *function)
{
	return edited && function->end_line >= function->start_line &&
	       edited[source_find_line(source, function->start_line)] <
		       edited[source_find_line(source, (uint64_t)function->end_line + 1)];
}

/* Functions pair by their first line and name. One whose body has gained or lost a line of code is
 * new, unless it lost its coverage. */
static const uint8_t *compare_each_function(const struct comparison *comparison)
{
	const struct source *const now = comparison->now;
	const struct source *const before = comparison->before;
	const struct function *const old = before->functions;
	const bool has_edits = comparison->map.count > 0;
	const uint32_t *const added = has_edits ? count_edited(comparison, now) : NULL;
	const uint32_t *const removed = has_edits ? count_edited(comparison, before) : NULL;
	uint8_t *const categories =
		arena_array(comparison->arena, uint8_t, now->function_count + 1);
	size_t next = 0;

	for (size_t i = 0; i < now->function_count; i++) {
		const struct function *const function = &now->functions[i];
		struct function as_it_was = *function;
		enum past past = PAST_ADDED;

		if (find_old_line(comparison, function->start_line, &as_it_was.start_line)) {
			int order = 1;

			for (; next < before->function_count &&
			       (order = compare_functions(&old[next], &as_it_was)) < 0;
			     next++)
				count_gone(comparison, KIND_FUNCTIONS, old[next].start_line, false,
					   old[next].count);
			past = order == 0 ? past_of(old[next++].count) : PAST_NO_RECORD;
		}
		const bool is_paired = past >= PAST_MISSED;

		past = without_drift(comparison, KIND_FUNCTIONS, past, function->start_line,
				     function->count);
		if (is_paired && category_of(past, function->count) != CATEGORY_LBC &&
		    (body_is_edited(now, added, function) ||
		     body_is_edited(before, removed, &old[next - 1])))
			past = PAST_ADDED;
		categories[i] = count_present(comparison, KIND_FUNCTIONS,
					      category_of(past, function->count),
					      function->start_line, function->start_line);
	}
	for (; next < before->function_count; next++)
		count_gone(comparison, KIND_FUNCTIONS, old[next].start_line, false,
			   old[next].count);
	return categories;
}

static size_t end_of_line(const struct block_list *blocks, size_t first, uint32_t line)
{
	while (first < blocks->count && blocks->items[first].line == line)
		first++;
	return first;
}

/* The blocks of a line pair by signature, and then in order. Those that are left pair by size, if
 * one side's dialect could not tell the kinds of branches that the other's could. */
static void pair_blocks(const struct block_list *now, size_t first, size_t end,
			const struct block_list *before, uint32_t old_line, size_t *partners,
			bool *is_paired)
{
	const size_t old_first = block_list_find(before, old_line);
	const size_t old_end = end_of_line(before, old_first, old_line);

	for (int by_size = 0; by_size <= 1; by_size++) {
		for (size_t i = first, k = old_first; i < end && k < old_end;) {
			const struct branch_block *const block = &now->items[i];
			const struct branch_block *const old = &before->items[k];
			const int order = by_size ? compare_numbers(block->count, old->count)
						  : branch_block_compare_signatures(block, old);

			if (partners[i] || is_paired[k]) {
				i += partners[i] != 0;
				k += is_paired[k];
				continue;
			}
			if (order == 0 && (!by_size || block->letters != old->letters)) {
				partners[i] = k + 1;
				is_paired[k] = true;
			}
			i += order <= 0;
			k += order >= 0;
		}
	}
}

/* `old` is NULL if the block has no partner, and then `past` holds for all its branches. */
static void compare_block(const struct comparison *comparison, const struct branch_block *block,
			  const struct branch_block *old, enum past past, uint8_t *categories)
{
	for (uint32_t i = 0; i < block->count; i++) {
		const bool was_counted = old && !old->branches[i].excluded;

		categories[i] = CATEGORY_NONE;
		if (!block->branches[i].excluded)
			categories[i] = count_present(
				comparison, KIND_BRANCHES,
				category_of(without_drift(comparison, KIND_BRANCHES,
							  was_counted
								  ? past_of(old->branches[i].taken)
								  : past,
							  block->line, block->branches[i].taken),
					    block->branches[i].taken),
				block->line, block->line);
	}
}

static const uint8_t *compare_branches(const struct comparison *comparison)
{
	const struct block_list *const now = &comparison->now->blocks[BLOCK_BRANCHES];
	const struct block_list *const before = &comparison->before->blocks[BLOCK_BRANCHES];
	size_t *const partners =
		arena_zeroed(comparison->arena, size_t, now->count + 1); /* index + 1 */
	bool *const is_paired = arena_zeroed(comparison->arena, bool, before->count + 1);
	size_t total = 0;

	for (size_t i = 0; i < now->count; i++)
		total += now->items[i].count;

	uint8_t *const categories = arena_array(comparison->arena, uint8_t, total + 1);

	for (size_t i = 0, done = 0; i < now->count;) {
		const size_t end = end_of_line(now, i, now->items[i].line);
		uint32_t old_line;
		const bool is_old = find_old_line(comparison, now->items[i].line, &old_line);

		if (is_old)
			pair_blocks(now, i, end, before, old_line, partners, is_paired);
		for (; i < end; done += now->items[i++].count)
			compare_block(comparison, &now->items[i],
				      partners[i] ? &before->items[partners[i] - 1] : NULL,
				      is_old ? PAST_NO_RECORD : PAST_ADDED, categories + done);
	}
	for (size_t k = 0; k < before->count; k++) {
		const struct branch_block *const old = &before->items[k];

		/* On a line that still has branches, these were replaced. */
		const uint32_t line =
			is_paired[k] ? 0 : line_map_new_line(comparison->map, old->line);

		for (uint32_t i = 0; !is_paired[k] && i < old->count; i++)
			if (!old->branches[i].excluded)
				count_gone(comparison, KIND_BRANCHES, old->line,
					   line == 0 || block_list_has(now, line),
					   old->branches[i].taken);
	}
	return categories;
}

void compare_with_baseline(struct analysis *analysis, const struct source *before,
			   struct line_map map)
{
	struct source_changes *const changes = analysis->changes;
	const struct changes *const all = analysis->workings->analyser->changes;
	const struct comparison comparison = { analysis,       all->has_diff && all->since_baseline,
					       changes,        map,
					       &analysis->sum, before,
					       analysis->arena };

	changes->categories[KIND_LINES] = compare_lines(&comparison);
	changes->categories[KIND_FUNCTIONS] = compare_each_function(&comparison);
	changes->categories[KIND_BRANCHES] = compare_branches(&comparison);
}
