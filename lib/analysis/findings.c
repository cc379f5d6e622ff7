#include "analysis/findings.h"

#include <inttypes.h>

#include "analysis/analyser.h"
#include "base/table.h"

struct collector {
	struct analysis *analysis;
	const struct source *source;
	const struct branch_findings *branches;
	finding_list *findings;
	size_t barrier;    /* the first record after the latest uncalled start that ran, or is not
			      wanted */
	line_set uncalled; /* the bodies of the functions that were listed */
};

/* With a diff or a baseline, only the added lines are. */
static bool is_wanted(const struct collector *collector, uint32_t line)
{
	return !collector->analysis->changes ||
	       line_map_old_line(collector->analysis->workings->map, line) == 0;
}

static bool is_any_wanted(const struct collector *collector, struct line_range lines)
{
	for (uint64_t line = lines.first; line != 0 && line <= lines.last; line++)
		if (is_wanted(collector, (uint32_t)line))
			return true;
	return false;
}

/* Whether a finding on a branch has the line, or those on both sides of one with no record. */
static bool is_explained(const struct collector *collector, uint32_t line)
{
	const size_t index = source_find_line(collector->source, line);
	const bool *const marks = collector->branches->is_explained;

	return index < collector->source->line_count && marks[index] &&
	       (collector->source->lines[index].number == line || (index > 0 && marks[index - 1]));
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

	if (!is_wanted(collector, start) || is_explained(collector, start))
		return;

	const struct line *const lines = source->lines;
	const size_t from = source_find_line(source, start);
	const size_t to = source_find_line(source, (uint64_t)end + 1);
	const bool start_ran = from < to && lines[from].number == start && lines[from].count > 0;
	const bool end_ran = to > from + start_ran && lines[to - 1].number == end &&
			     lines[to - 1].count > 0 && is_wanted(collector, end);
	const uint64_t missed = to - from - start_ran - end_ran;

	/* Functions come by their start lines, so those that share a body search it once. */
	collector->barrier = larger_of(collector->barrier, from + start_ran);
	while (collector->barrier < to && lines[collector->barrier].count == 0 &&
	       is_wanted(collector, lines[collector->barrier].number))
		collector->barrier++;

	const bool is_whole = collector->barrier >= to - end_ran;
	struct finding *const finding =
		add_finding(collector, FINDING_NEVER_CALLED, start, is_whole ? end : start);

	finding->function = analysis_name_of(collector->analysis, family);
	if (is_whole && missed > 0) {
		finding->ratio.found = missed;
		line_set_add(&collector->uncalled, start, end);
	}
}

static bool are_all_called(const struct source *source, size_t first, size_t end)
{
	while (first < end && source->functions[first].count > 0)
		first++;
	return first == end;
}

/* A function within one that was never called, such as a lambda, is no finding of its own. */
static void add_functions(struct collector *collector)
{
	const struct source *const source = collector->source;

	for (size_t first = 0, end; first < source->function_count; first = end) {
		const struct function *const function = &source->functions[first];
		const line_set *const uncalled = &collector->uncalled;

		end = source_end_of_aliases(source, first);
		if (are_all_called(source, first, end) ||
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
	return line->count == 0 &&
	       !collector->branches->is_explained[line - collector->source->lines] &&
	       !line_set_has(&collector->uncalled, line->number);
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

static enum finding_kind rank_of(const struct finding *finding)
{
	return finding->kind > FINDING_BRANCH && finding->kind < FINDING_CHANGE ? FINDING_BRANCH
										: finding->kind;
}

/* The findings on the branches of a line go by the text, and else by the order of their discovery.
 */
static int compare_findings(const void *left, const void *right)
{
	const struct finding *const a = left;
	const struct finding *const b = right;

	if (a->lines.first != b->lines.first)
		return compare_numbers(a->lines.first, b->lines.first);
	if (rank_of(a) != rank_of(b))
		return compare_numbers(rank_of(a), rank_of(b));
	if (a->text.data != b->text.data)
		return compare_numbers((uintptr_t)a->text.data, (uintptr_t)b->text.data);
	return compare_numbers(a->order, b->order);
}

static void add_branches(struct collector *collector, bool takes_all)
{
	for (size_t i = 0; i < collector->branches->count; i++) {
		const struct finding *const found = &collector->branches->items[i];

		if (!takes_all && !is_any_wanted(collector, found->lines) &&
		    !is_any_wanted(collector, found->kept))
			continue;
		*vector_push(collector->findings) = *found;
		collector->findings->items[collector->findings->count - 1].order = (uint32_t)i;
	}
}

static void add_unused(struct collector *collector)
{
	const struct analysis *const analysis = collector->analysis;

	for (size_t i = 0; i < analysis->totals.unused.functions; i++) {
		const struct unused_function *const unused = &analysis->unused[i];
		struct finding *const finding = add_finding(
			collector, FINDING_UNUSED, unused->lines.first, unused->lines.last);

		finding->function = unused->name;
		finding->ratio.found = unused->code_lines;
	}
}

/* Those of the added lines that no other finding has. */
static void add_missed_changes(struct collector *collector)
{
	const struct source_changes *const changes = collector->analysis->changes;
	struct finding *open = NULL;

	for (size_t i = 0; i < changes->added.count; i++) {
		const struct accounted_lines added = changes->added.items[i];

		if (added.account == ACCOUNT_HIT ||
		    (i > 0 && changes->added.items[i - 1].last + 1 != added.first))
			open = NULL;
		for (uint64_t line = added.first;
		     added.account == ACCOUNT_MISSED && line <= added.last; line++) {
			if (is_explained(collector, (uint32_t)line) ||
			    line_set_has(&collector->uncalled, (uint32_t)line))
				open = NULL;
			else if (open)
				open->lines.last = (uint32_t)line;
			else
				open = add_finding(collector, FINDING_NOT_RUN, (uint32_t)line,
						   (uint32_t)line);
		}
	}
}

static void add_ranges(struct collector *collector, enum change_list list)
{
	const line_set *const ranges = &collector->analysis->changes->summary.lists[list];

	for (size_t i = 0; i < ranges->count; i++)
		add_finding(collector, FINDING_CHANGE, ranges->items[i].first,
			    ranges->items[i].last)
			->list = list;
}

/* Names the first member of each family, of those from `first` up to `end`, that is in the list. */
static void add_differing_calls(struct collector *collector, size_t first, size_t end,
				enum change_list list)
{
	const struct source *const source = collector->source;
	const uint8_t *const categories = collector->analysis->changes->categories[KIND_FUNCTIONS];
	const enum category category = list == LOST_LINES ? CATEGORY_LBC : CATEGORY_GBC;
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

		finding->function = analysis_name_of(collector->analysis, &families.items[i]);
		finding->list = list_of_kind(list, KIND_FUNCTIONS);
	}
}

/* `list` is LOST_LINES or GAINED_LINES. A branch is named only if its line is not. */
static void add_differences(struct collector *collector, enum change_list list)
{
	const line_set *const lists = collector->analysis->changes->summary.lists;
	const line_set *const branches = &lists[list_of_kind(list, KIND_BRANCHES)];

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
					->list = list_of_kind(list, KIND_BRANCHES);
}

void findings_for_listing(struct analysis *analysis, finding_list *findings)
{
	const struct source *const source = &analysis->sum;
	struct collector collector = { analysis, source, branch_findings_of(analysis),
				       .findings = findings };

	add_branches(&collector, true);
	for (size_t first = 0, end; first < source->function_count; first = end) {
		const uint32_t start = source->functions[first].start_line;
		const struct line *const line = source_line(source, start);

		end = source_end_of_aliases(source, first);
		if ((line && line->count == 0) || are_all_called(source, first, end))
			continue;

		const struct family_list families = analysis_families(analysis, first, end);

		for (size_t i = 0; i < families.count; i++)
			if (families.items[i].calls == 0)
				add_finding(&collector, FINDING_NEVER_CALLED, start, start)
					->function = analysis_name_of(analysis, &families.items[i]);
	}
	vector_sort(findings, compare_findings);
}

void findings_collect(struct analysis *analysis, finding_list *findings)
{
	const struct source_changes *const changes = analysis->changes;
	struct collector collector = { analysis, &analysis->sum, .findings = findings };

	if (!changes || changes->added.count > 0) {
		collector.branches = branch_findings_of(analysis);
		add_functions(&collector);
		add_branches(&collector, !changes);
	}
	if (changes) {
		add_missed_changes(&collector);
		add_ranges(&collector, ADDED_UNMEASURED);
		add_ranges(&collector, ADDED_COMPILED_OUT);
	} else {
		add_missed_lines(&collector);
		add_unused(&collector);
	}
	if (changes && changes->categories[KIND_LINES]) {
		add_differences(&collector, LOST_LINES);
		add_differences(&collector, GAINED_LINES);
		add_ranges(&collector, UNDECIDED_LOSS);
	}
	vector_sort(findings, compare_findings);
	vector_free(&collector.uncalled);
}

bool findings_are_stale(struct analysis *analysis, finding_list *findings)
{
	if ((findings->count == 0 && analysis->changes && !analysis->changed_file) ||
	    !analysis_is_stale(analysis))
		return false;
	findings->count = 0;
	return true;
}
