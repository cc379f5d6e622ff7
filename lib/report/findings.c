#include "report/findings.h"

#include <inttypes.h>

#include "base/hash.h"
#include "cxx/demangle.h"
#include "report/branch_words.h"

/* A longer name is shown without its parameters and template arguments. */
enum { LONGEST_NAME = 100 };

/* If a line missed more branches than this, they are only counted. */
enum { MOST_CLAUSES = 12 };

struct collector {
	const struct source *source;
	const struct source_changes *changes; /* if set, only the added lines are wanted */
	struct arena *arena;
	finding_list *findings;
	line_set uncalled; /* the bodies of the functions that were listed */
	struct buffer text;
};

/* The instances and variants of one function. */
struct family {
	struct span stem;
	const struct function *first;
	bool was_called;
};

static bool is_wanted(const struct collector *collector, uint32_t line)
{
	return !collector->changes || line_map_old_line(collector->changes->edits, line) == 0;
}

/* Its text is what the collector has gathered. */
static void add_finding(struct collector *collector, enum finding_kind kind, uint32_t first,
			uint32_t last)
{
	const struct finding finding = {
		{ first, last },
		kind,
		(uint32_t)collector->findings->count,
		arena_copy(collector->arena, buffer_span(&collector->text)).data,
	};

	*vector_push(collector->findings) = finding;
	collector->text.size = 0;
}

static void add_function_name(struct collector *collector, const struct function *function)
{
	const struct span name = demangle_for_people(function->name, collector->arena);
	struct buffer *const text = &collector->text;

	if (name.size > LONGEST_NAME)
		demangle_stem(function->name, collector->arena, text);
	buffer_add(text, text->size > 0 ? SPAN("(...)") : name);
}

static void add_lines_words(struct line_range lines, const char *of_one, const char *of_several,
			    struct buffer *out)
{
	buffer_add(out, lines.last > lines.first ? SPAN("lines ") : SPAN("line "));
	buffer_add_decimal(out, lines.first);
	if (lines.last > lines.first) {
		buffer_add_char(out, '-');
		buffer_add_decimal(out, lines.last);
	}
	buffer_add(out, span_of(lines.last > lines.first ? of_several : of_one));
}

void findings_describe(size_t list, struct line_range lines, struct buffer *out)
{
	static const char *const words[DELTA_LISTS][2] = {
		[DELTA_MISSED] = { " was not run", " were not run" },
		[DELTA_UNMEASURED] = { " is unmeasured: the data has no record of it",
				       " are unmeasured: the data has no record of them" },
		[DELTA_LOST] = { " lost coverage: it ran in the baseline",
				 " lost coverage: they ran in the baseline" },
		[DELTA_GAINED] = { " gained coverage", " gained coverage" },
	};

	add_lines_words(lines, words[list][0], words[list][1], out);
}

/* If a line of the body ran, the function shares it with another, or was inlined. Then only the
 * function is listed here, and its missed lines are left to add_missed_lines(). */
static void add_uncalled(struct collector *collector, const struct family *family)
{
	const struct source *const source = collector->source;
	const uint32_t start = family->first->start_line;
	const uint32_t end = (uint32_t)larger_of(family->first->end_line, start);
	struct buffer *const text = &collector->text;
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

	add_function_name(collector, family->first);
	buffer_add(text, SPAN(" was never called"));
	if (is_whole && missed > 0) {
		buffer_printf(text, " (%" PRIu64 " line%s)", missed, plural(missed));
		line_set_add(&collector->uncalled, start, end);
	}
	add_finding(collector, FINDING_FUNCTION, start, is_whole ? end : start);
}

/* For the functions from `first` up to `end`, which start on one line. */
static void add_functions_of_line(struct collector *collector, const struct function *first,
				  const struct function *end)
{
	struct family *const families =
		arena_zeroed(collector->arena, struct family, (size_t)(end - first));
	struct table by_stem = { 0 };
	struct buffer stem = { 0 };
	size_t count = 0;

	for (const struct function *function = first; function < end; function++) {
		if (end - first > 1)
			demangle_stem(function->name, collector->arena, &stem);

		const struct span key = buffer_span(&stem);
		void **const place = table_enter(&by_stem, collector->arena, hash_bytes(key),
						 table_match_span, &key);

		if (!*place) {
			families[count] = (struct family){ arena_copy(collector->arena, key),
							   .first = function };
			*place = &families[count++];
		}
		((struct family *)*place)->was_called |= function->count > 0;
	}
	for (size_t i = 0; i < count; i++)
		if (!families[i].was_called)
			add_uncalled(collector, &families[i]);
	buffer_free(&stem);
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
		if (!all_called &&
		    !(uncalled->count > 0 &&
		      function->start_line < uncalled->items[uncalled->count - 1].last))
			add_functions_of_line(collector, function, source->functions + end);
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
		findings_describe(DELTA_MISSED, (struct line_range){ first, line->number },
				  &collector->text);
		add_finding(collector, FINDING_LINES, first, line->number);
	}
}

static bool has_run(const struct source *source, const struct branch_block *block)
{
	const size_t index = source_find_line(source, block->line);

	if (index < source->line_count && source->lines[index].number == block->line)
		return source->lines[index].count > 0;
	return branch_block_is_hit(block);
}

/* For the blocks from `first` up to `end`, which are on one line. The instances of a template often
 * miss the same branch, which is said once. */
static void add_branches_of_line(struct collector *collector, const struct branch_block *first,
				 const struct branch_block *end)
{
	struct span clauses[MOST_CLAUSES + 1];
	size_t count = 0;
	struct ratio taken = { 0 };

	for (const struct branch_block *block = first; block < end; block++) {
		const struct span *words = NULL;

		for (uint32_t k = 0; k < block->count; k++) {
			const struct branch *const branch = &block->branches[k];
			size_t same = 0;

			taken.found += !branch->excluded;
			taken.hit += !branch->excluded && branch->taken > 0;
			if (branch->excluded || branch->taken > 0 || count > MOST_CLAUSES)
				continue;
			if (!words)
				words = branch_words(block, collector->arena);
			while (same < count && !span_equal(clauses[same], words[k]))
				same++;
			if (same == count)
				clauses[count++] = words[k];
		}
	}
	if (count > MOST_CLAUSES) {
		buffer_printf(&collector->text, "%" PRIu64 " of %" PRIu64 " %s",
			      taken.found - taken.hit, taken.found,
			      first->type == BLOCK_BRANCHES
				      ? "branches were never taken"
				      : "outcomes of conditions were never decisive");
		add_finding(collector, FINDING_BRANCH, first->line, first->line);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		buffer_add(&collector->text, clauses[i]);
		add_finding(collector, FINDING_BRANCH, first->line, first->line);
	}
}

static void add_branches(struct collector *collector, const struct block_list *blocks)
{
	for (size_t first = 0, end = 0; first < blocks->count; first = end) {
		const struct branch_block *const block = &blocks->items[first];

		while (end < blocks->count && blocks->items[end].line == block->line)
			end++;
		if (is_wanted(collector, block->line) && has_run(collector->source, block))
			add_branches_of_line(collector, block, blocks->items + end);
	}
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *const a = left;
	const struct finding *const b = right;

	if (a->lines.first != b->lines.first)
		return compare_numbers(a->lines.first, b->lines.first);
	return a->kind != b->kind ? compare_numbers(a->kind, b->kind)
				  : compare_numbers(a->order, b->order);
}

static void add_ranges(struct collector *collector, const struct delta *delta, size_t list)
{
	for (size_t i = 0; i < delta->lists[list].count; i++) {
		struct line_range lines = delta->lists[list].items[i];

		/* The functions that were never called have been listed. */
		while (list == DELTA_MISSED && lines.first <= lines.last &&
		       line_set_has(&collector->uncalled, lines.first))
			lines.first++;
		if (lines.first > lines.last)
			continue;
		findings_describe(list, lines, &collector->text);
		add_finding(collector, list == DELTA_MISSED ? FINDING_LINES : FINDING_CHANGE,
			    lines.first, lines.last);
	}
}

/* `list` is DELTA_LOST or DELTA_GAINED. A branch is named only if its line is not. */
static void add_differences(struct collector *collector, const struct source_changes *changes,
			    size_t list)
{
	const struct source *const source = collector->source;
	const enum category category = list == DELTA_LOST ? CATEGORY_LBC : CATEGORY_GBC;
	const line_set *const branches = &changes->delta.lists[list + KIND_BRANCHES];
	uint32_t latest = 0;

	for (size_t i = 0; i < source->function_count; i++) {
		const struct function *const function = &source->functions[i];

		if (changes->categories[KIND_FUNCTIONS][i] != category ||
		    function->start_line == latest)
			continue;
		latest = function->start_line;
		add_function_name(collector, function);
		buffer_add(&collector->text, list == DELTA_LOST ? SPAN(" is no longer called")
								: SPAN(" is now called"));
		add_finding(collector, FINDING_FUNCTION, latest, latest);
	}
	add_ranges(collector, &changes->delta, list);
	for (size_t i = 0; i < branches->count; i++) {
		for (uint64_t line = branches->items[i].first; line <= branches->items[i].last;
		     line++) {
			if (line_set_has(&changes->delta.lists[list], (uint32_t)line))
				continue;
			buffer_add(
				&collector->text,
				list == DELTA_LOST
					? SPAN("a branch lost coverage: it was taken in the baseline")
					: SPAN("a branch gained coverage"));
			add_finding(collector, FINDING_CHANGE, (uint32_t)line, (uint32_t)line);
		}
	}
}

void findings_collect(const struct source_view *view, finding_list *findings)
{
	const struct source_changes *const changes = view->changes;
	struct collector collector = { view->sum, changes, view->arena, .findings = findings };

	if (!changes || changes->added.count > 0) {
		add_functions(&collector);
		for (enum block_type type = 0; type < BLOCK_TYPES; type++)
			add_branches(&collector, &view->sum->blocks[type]);
	}
	if (changes) {
		add_ranges(&collector, &changes->delta, DELTA_MISSED);
		add_ranges(&collector, &changes->delta, DELTA_UNMEASURED);
	} else {
		add_missed_lines(&collector);
	}
	if (changes && changes->categories[KIND_LINES]) {
		add_differences(&collector, changes, DELTA_LOST);
		add_differences(&collector, changes, DELTA_GAINED);
	}
	vector_sort(findings, compare_findings);
	vector_free(&collector.uncalled);
	buffer_free(&collector.text);
}
