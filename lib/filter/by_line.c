#include <inttypes.h>

#include "filter/steps.h"

static void report_reached(const struct filtering *filtering, const line_set *unreachable)
{
	const struct source sum = group_sum(filtering->group);

	for (size_t i = 0; i < sum.line_count; i++)
		if (sum.lines[i].count > 0 && line_set_has(unreachable, sum.lines[i].number))
			problems_add(filtering->problems, PROBLEM_REACHED, filtering->file,
				     sum.lines[i].number,
				     "the line is marked as unreachable, but ran %" PRIu64
				     " time%s",
				     sum.lines[i].count, plural(sum.lines[i].count));
}

void filter_markers(const struct filtering *filtering)
{
	const struct filters *const filters = filtering->filters;
	const bool regions = filters_have(filters, FILTER_REGION);
	const bool branches = filters_have(filters, FILTER_BRANCH_REGION);
	line_set sets[MARKER_FAMILIES] = { 0 };
	line_set *const wanted[MARKER_FAMILIES] = {
		[MARKER_EXCLUDED] = regions ? &sets[MARKER_EXCLUDED] : NULL,
		[MARKER_UNREACHABLE] = regions ? &sets[MARKER_UNREACHABLE] : NULL,
		[MARKER_BRANCHES] = branches ? &sets[MARKER_BRANCHES] : NULL,
		[MARKER_EXCEPTIONS] = branches ? &sets[MARKER_EXCEPTIONS] : NULL,
	};

	markers_find(&filters->markers, filtering->text, wanted, filtering->file,
		     filtering->problems);
	prune_set(filtering->group, RECORD_ALL, &sets[MARKER_EXCLUDED]);
	prune_set(filtering->group, RECORD_CHOICES, &sets[MARKER_BRANCHES]);
	if (sets[MARKER_UNREACHABLE].count > 0)
		report_reached(filtering, &sets[MARKER_UNREACHABLE]);
	prune_set(filtering->group,
		  RECORD_ALL | (filters->options->drop_reached ? 0 : RECORD_UNLESS_HIT),
		  &sets[MARKER_UNREACHABLE]);
	if (sets[MARKER_EXCEPTIONS].count > 0)
		filter_exceptions_on(filtering, &sets[MARKER_EXCEPTIONS]);
	for (enum marker_family family = 0; family < MARKER_FAMILIES; family++)
		vector_free(&sets[family]);
}

static bool is_beyond_the_end(const void *context, uint32_t line)
{
	return line > text_line_count(((const struct filtering *)context)->text);
}

void filter_range(const struct filtering *filtering)
{
	prune(filtering->group, RECORD_ALL, is_beyond_the_end, filtering);
}

/* As in lcov, a function that starts on such a line goes only if a marker could remove it. */
static uint32_t records_to_omit(const struct filtering *filtering)
{
	const bool functions = filters_have(filtering->filters, FILTER_REGION) ||
			       filters_have(filtering->filters, FILTER_RANGE);

	return functions ? RECORD_ALL : RECORD_LINES | RECORD_CHOICES;
}

static bool is_omitted(const void *context, uint32_t line)
{
	const struct filtering *const filtering = context;

	return !is_beyond_the_end(filtering, line) &&
	       regex_list_matches(&filtering->filters->omitted, text_line(filtering->text, line),
				  filtering->problems);
}

void filter_omitted_lines(const struct filtering *filtering)
{
	prune(filtering->group, records_to_omit(filtering), is_omitted, filtering);
}

static bool is_directive(const void *context, uint32_t line)
{
	struct span code = text_code(((const struct filtering *)context)->text, line);

	return span_skip(&code, SPAN("#")) &&
	       span_is_among(take_token(&code),
			     "if ifdef ifndef elif else endif include define undef");
}

void filter_directives(const struct filtering *filtering)
{
	prune(filtering->group, records_to_omit(filtering), is_directive, filtering);
}

/* Only LLVM's regions reach over comments and directives. */
static bool has_no_code(const void *context, uint32_t line)
{
	const struct filtering *const filtering = context;

	if (is_beyond_the_end(filtering, line))
		return true;
	if (!filtering->group->from_regions || filtering->language.filtering != FILTERED_AS_C)
		return false;

	struct span code = text_code(filtering->text, line);

	return code.size == 0 ||
	       (span_skip(&code, SPAN("#")) &&
		span_is_among(take_token(&code),
			      "if ifdef ifndef elif elifdef elifndef else endif undef pragma"));
}

void filter_lines_without_code(const struct filtering *filtering)
{
	if (filtering->text && filtering->filters->options->is_fair)
		prune(filtering->group, RECORD_LINES | RECORD_UNLESS_HIT, has_no_code, filtering);
}
