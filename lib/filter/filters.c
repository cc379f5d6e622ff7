#include "filter/filters.h"

const char *const filter_names[FILTER_OMIT_LINES + 1] = {
	[FILTER_BLANK] = "blank",         [FILTER_BRACE] = "brace",
	[FILTER_BRANCH] = "branch",       [FILTER_BRANCH_REGION] = "branch_region",
	[FILTER_DIRECTIVE] = "directive", [FILTER_EXCEPTION] = "exception",
	[FILTER_FUNCTION] = "function",   [FILTER_INITIALIZER] = "initializer",
	[FILTER_LINE] = "line",           [FILTER_MCDC] = "mcdc",
	[FILTER_MISSING] = "missing",     [FILTER_ORPHAN] = "orphan",
	[FILTER_RANGE] = "range",         [FILTER_REGION] = "region",
	[FILTER_TRIVIAL] = "trivial",
};

static void add_if(struct filters *filters, bool condition, enum filter_kind kind)
{
	if (condition)
		filters->kinds |= FILTER_BIT(kind);
}

bool filters_open(struct filters *filters, const struct filter_options *options, bool markers,
		  struct error *error)
{
	*filters = (struct filters){ .options = options, .kinds = options->kinds };
	add_if(filters, markers, FILTER_REGION);
	add_if(filters, markers, FILTER_BRANCH_REGION);
	add_if(filters, filters_have(filters, FILTER_LINE), FILTER_BRACE);
	add_if(filters, filters_have(filters, FILTER_LINE), FILTER_BLANK);
	add_if(filters, filters_have(filters, FILTER_BRANCH), FILTER_EXCEPTION);
	add_if(filters, filters_have(filters, FILTER_BRANCH), FILTER_ORPHAN);
	add_if(filters, options->omit_lines.count > 0, FILTER_OMIT_LINES);
	add_if(filters, options->erase_functions.count > 0, FILTER_ERASE_FUNCTIONS);
	add_if(filters, options->source_level, FILTER_SOURCE_LEVEL);
	add_if(filters, options->is_fair || options->ignored_macros.count > 0, FILTER_MACROS);
	add_if(filters, options->count_limit > 0, FILTER_COUNT_LIMIT);
	return markers_open(&filters->markers, &options->markers, !options->only_lcov_markers,
			    error) &&
	       regex_list_open(&filters->omitted, "--omit-lines", &options->omit_lines, error) &&
	       regex_list_open(&filters->erased, "--erase-functions", &options->erase_functions,
			       error);
}

bool filters_need_whole(const struct filters *filters, struct buffer *option)
{
	const uint32_t named = filters->options->kinds & FILTERS_OF_THE_WHOLE;

	if (named)
		buffer_printf(option, "--filter %s", filter_names[__builtin_ctz(named)]);
	else if (filters_have(filters, FILTER_ERASE_FUNCTIONS))
		buffer_printf(option, "--erase-functions");
	else if (filters_have(filters, FILTER_COUNT_LIMIT))
		buffer_printf(option, "--count-limit");
	return option->size > 0;
}

void filters_report_unused(const struct filters *filters, problem_list *problems)
{
	if (!filters->options->omitted_may_be_idle)
		uses_report(&filters->omitted.uses, "line of code", problems);
	if (!filters->options->erased_may_be_idle)
		uses_report(&filters->erased.uses, "function", problems);
}

void filters_free(struct filters *filters)
{
	markers_free(&filters->markers);
	regex_list_free(&filters->omitted);
	regex_list_free(&filters->erased);
}
