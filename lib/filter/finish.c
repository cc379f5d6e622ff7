#include "filter/finish.h"

#include "base/file.h"
#include "base/path.h"
#include "filter/functions.h"
#include "filter/letters.h"
#include "filter/regions.h"
#include "filter/revisions.h"
#include "filter/steps.h"

#define MARKERS (FILTER_BIT(FILTER_REGION) | FILTER_BIT(FILTER_BRANCH_REGION))
#define IDLE_LINES \
	(FILTER_BIT(FILTER_BLANK) | FILTER_BIT(FILTER_BRACE) | FILTER_BIT(FILTER_INITIALIZER))

/* Markers are sought in every source. These filters read the text of any known language, and these
 * only C's. */
#define READ_ANY \
	(FILTER_BIT(FILTER_RANGE) | FILTER_BIT(FILTER_OMIT_LINES) | FILTER_BIT(FILTER_BLANK))
#define READ_C                                                                                 \
	(FILTER_BIT(FILTER_DIRECTIVE) | FILTER_BIT(FILTER_BRANCH) | FILTER_BIT(FILTER_BRACE) | \
	 FILTER_BIT(FILTER_INITIALIZER) | FILTER_BIT(FILTER_TRIVIAL) | FILTER_BIT(FILTER_MACROS))

/* These read no text, but lcov applies them only to known languages too. */
#define KNOWN_ONLY \
	(FILTER_BIT(FILTER_EXCEPTION) | FILTER_BIT(FILTER_ORPHAN) | FILTER_BIT(FILTER_MCDC))

struct step {
	uint32_t kinds; /* it runs if any of these is left */
	void (*run)(const struct filtering *filtering);
};

/* These give the same result on each shard as on the whole. */
static const struct step early_steps[] = {
	{ FILTER_BIT(FILTER_SOURCE_LEVEL), filter_to_source_level },
	{ FILTER_BIT(FILTER_MACROS), filter_macros },
	{ FILTER_BIT(FILTER_SOURCE_LEVEL), filter_lines_without_code },
	{ MARKERS, filter_markers },
	{ FILTER_BIT(FILTER_RANGE), filter_range },
	{ FILTER_BIT(FILTER_OMIT_LINES), filter_omitted_lines },
	{ FILTER_BIT(FILTER_DIRECTIVE), filter_directives },
	{ FILTER_BIT(FILTER_BRANCH), filter_unconditional_branches },
	{ FILTER_BIT(FILTER_EXCEPTION), filter_exceptions },
	{ FILTER_BIT(FILTER_ORPHAN), filter_orphans },
};

static const struct step late_steps[] = {
	{ FILTER_BIT(FILTER_ERASE_FUNCTIONS), filter_erased_functions },
	{ FILTER_BIT(FILTER_TRIVIAL), filter_trivial_functions },
	{ FILTER_BIT(FILTER_BRANCH_REGION), filter_excused_branches },
	{ FILTER_BIT(FILTER_MCDC), filter_single_conditions },
	{ IDLE_LINES, filter_idle_lines },
	{ FILTER_BIT(FILTER_COUNT_LIMIT), check_counts },
};

static void run_steps(const struct step *steps, size_t count, const struct filtering *filtering)
{
	for (size_t i = 0; i < count; i++)
		if (steps[i].kinds & filtering->kinds)
			steps[i].run(filtering);
}

/* Whether --source-level has anything to judge by the text. */
static bool has_branches(const struct source_group *group)
{
	for (size_t i = 0; i < group->count; i++)
		if (group->sources[i].blocks[BLOCK_BRANCHES].count > 0 ||
		    group->sources[i].thrown_count > 0)
			return true;
	return false;
}

/* Compilers file some code under names such as <built-in> and <stdin>. */
static bool is_made_up(struct span path)
{
	return span_starts_with(path_name(path), SPAN("<")) && span_ends_with(path, SPAN(">"));
}

/* The filters that suit the language. */
static uint32_t kinds_for(const struct finisher *finisher, struct language language)
{
	const uint32_t unsuited[] = { [FILTERED_AS_NOTHING] = READ_C | READ_ANY | KNOWN_ONLY,
				      [FILTERED_AS_TEXT] = READ_C,
				      [FILTERED_AS_C] = 0 };

	return finisher->filters->kinds & ~unsuited[language.filtering];
}

bool finisher_reads_text(const struct finisher *finisher, const struct source_group *group,
			 struct language language)
{
	return kinds_for(finisher, language) & (MARKERS | READ_ANY | READ_C) ||
	       finisher->checksums == CHECKSUMS_MADE ||
	       (filters_have(finisher->filters, FILTER_SOURCE_LEVEL) && has_branches(group));
}

/* Reads the text if anything needs it, and drops the filters that cannot run without it. Returns
 * false if the source is to be dropped for being missing. */
static bool fetch_text(const struct finisher *finisher, struct filtering *filtering,
		       struct source_file *file)
{
	struct source_group *const group = filtering->group;
	const struct span path = group->sources->key.path;
	const bool needs_text = finisher_reads_text(finisher, group, file->language);
	const bool drops_missing = filters_have(finisher->filters, FILTER_MISSING);

	if (!needs_text && !drops_missing)
		return true;
	filtering->file = source_file_location(file);
	if (!needs_text)
		return file_is_readable(filtering->file);
	filtering->text = source_file_text(file);
	if (filtering->text)
		return true;
	filtering->kinds &= ~(MARKERS | READ_ANY | READ_C);
	if (file->is_withheld)
		return true;
	if (!drops_missing && !is_made_up(path))
		problems_add(filtering->problems, PROBLEM_NO_SOURCE, filtering->file, 0, "%s",
			     file->failure);
	return !drops_missing;
}

static void count_excluded(struct source *source)
{
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		for (size_t i = 0; i < source->blocks[type].count; i++)
			for (uint32_t k = 0; k < source->blocks[type].items[i].count; k++)
				source->blocks[type].items[i].branches[k].excluded = false;
}

/* Returns false if the inputs are of different revisions. */
static bool prepare(const struct finisher *finisher, struct source_group *group,
		    problem_list *problems)
{
	for (struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		if (finisher->checksums == CHECKSUMS_DROPPED)
			source->checksum_count = 0;
		if (finisher->demangle)
			functions_demangle(source, group->arena);
		if (finisher->drop_conditions)
			source->blocks[BLOCK_CONDITIONS].count = 0;
	}
	letters_pair(group);
	for (size_t i = 0; finisher->count_excluded && i < group->count; i++)
		count_excluded(&group->sources[i]);
	return revisions_agree(group, &finisher->input_names, problems);
}

static void settle_functions(const struct finisher *finisher, const struct filtering *filtering)
{
	const enum end_lines mode = (enum end_lines)finisher->filters->options->end_lines;

	functions_settle(filtering->group, !finisher->fragment, filtering->problems);

	if (!finisher->fragment &&
	    (mode == END_LINES_ALWAYS ||
	     (mode == END_LINES_AUTO && !filtering->language.may_nest_functions)))
		functions_derive_ends(filtering->group);
}

static bool add_checksums(const struct finisher *finisher, const struct filtering *filtering)
{
	bool agrees = true;

	for (size_t i = 0; i < filtering->group->count; i++) {
		struct source *const source = &filtering->group->sources[i];
		struct source lined =
			source->region_count == 0
				? *source
				: regions_with_all_lines(source, text_line_count(filtering->text),
							 filtering->group->arena);

		agrees &= revisions_add_checksums(&lined, filtering->text, &finisher->input_names,
						  filtering->problems);
		source->checksums = lined.checksums;
		source->checksum_count = lined.checksum_count;
	}
	return agrees;
}

/* Returns false if the source is to be dropped. A capture settles its functions only after the
 * early filters, because that is the order in which its shards and their merge would have to. */
static bool finish(const struct finisher *finisher, struct source_group *group,
		   struct source_file *file, problem_list *problems)
{
	struct filtering filtering = { .filters = finisher->filters,
				       .kinds = kinds_for(finisher, file->language),
				       .language = file->language,
				       .group = group,
				       .problems = problems,
				       .is_fragment = finisher->fragment };

	if (!fetch_text(finisher, &filtering, file))
		return false;
	if (filters_have(finisher->filters, FILTER_SOURCE_LEVEL))
		filter_thrown_lines(&filtering);

	if (!prepare(finisher, group, problems) && !finisher->keep_clashes)
		return false;
	if (!finisher->is_capture)
		settle_functions(finisher, &filtering);
	run_steps(early_steps, COUNT_OF(early_steps), &filtering);
	if ((finisher->is_capture || finisher->reads_fragments) && !finisher->fragment)
		letters_pair_compilers(group, finisher->reads_fragments);
	if (finisher->is_capture)
		settle_functions(finisher, &filtering);
	run_steps(late_steps, COUNT_OF(late_steps), &filtering);
	if (finisher->unite_instances && !finisher->fragment)
		functions_unite_instances(group, problems);
	if (finisher->checksums == CHECKSUMS_MADE && filtering.text &&
	    !add_checksums(finisher, &filtering) && !finisher->keep_clashes)
		return false;
	sets_apply(group, finisher->operation);
	return true;
}

void finish_group(const struct finisher *finisher, struct source_group *group,
		  struct source_file *file, problem_list *problems)
{
	group->counts_leaders = filters_have(finisher->filters, FILTER_FUNCTION);
	if (!finish(finisher, group, file, problems))
		group->count = 0;
	group_drop_empty(group);
}

bool finisher_seeks_markers(const struct finisher *finisher, struct span path)
{
	return finisher->filters->kinds & MARKERS && !is_made_up(path);
}
