#include "analysis/analyser.h"

#include "base/file.h"
#include "filter/regions.h"
#include "profile/trace.h"

/* The filters that the user can ask for, and whose result depends on the text. */
#define TEXT_FILTERS                                                                           \
	(FILTER_BIT(FILTER_BLANK) | FILTER_BIT(FILTER_BRACE) | FILTER_BIT(FILTER_BRANCH) |     \
	 FILTER_BIT(FILTER_BRANCH_REGION) | FILTER_BIT(FILTER_DIRECTIVE) |                     \
	 FILTER_BIT(FILTER_INITIALIZER) | FILTER_BIT(FILTER_LINE) | FILTER_BIT(FILTER_RANGE) | \
	 FILTER_BIT(FILTER_REGION) | FILTER_BIT(FILTER_TRIVIAL))

/* What is set aside before the filters run, for the comparison after them. */
struct sides {
	struct source_group before;
	struct source_group aliases;
	struct source unfiltered; /* only its lines */
	struct totals unfiltered_totals;
};

static void begin(struct analysis *analysis, const struct analyser *analyser, struct span path,
		  const struct changed_file *changed, struct arena *arena)
{
	const struct changes *const changes = analyser->changes;
	struct workings *const workings = arena_array(arena, struct workings, 1);

	*analysis = (struct analysis){
		.path = path,
		.changed_file = changed ? (uint32_t)(changed - changes->files) + 1 : 0,
		.sum.key.path = path,
		.file = { path, language_of(changes->languages, path), changes->rules, arena,
			  .bytes = analyser->text },
		.arena = arena,
		.workings = workings,
	};
	*workings =
		(struct workings){ analyser, changed,
				   .exclusions = { analyser->finisher->filters, &analysis->file,
						   .heeds_markers =
							   analyser->finisher->heeds_markers } };
	if ((!changes->has_diff && !changes->has_baseline) || changes->is_upcoming)
		return;
	analysis->changes = &workings->changes;
	analysis->name = changed ? changed->file->path : changes_name(changes, path, arena);

	/* The diff describes the file in the checkout, wherever the data was made. */
	const char *const local = changed ? changes_local_path(changes, changed, arena).data : NULL;

	if (local && file_exists(local))
		analysis->file.location = local;
}

static void judge_fit(struct analysis *analysis, const struct source *source, bool is_from_compiler)
{
	struct fit *const fit = &analysis->workings->fit;

	*fit = fit_judge(source, &analysis->file, is_from_compiler);
	analysis->workings->knows_fit = true;
	if (fit_is_refuted(fit))
		problems_add(analysis->problems, PROBLEM_EDITED,
			     source_file_location(&analysis->file), fit->line, "%s",
			     fit_cause(fit, analysis->arena));
}

const struct fit *analysis_fit(struct analysis *analysis)
{
	if (!analysis->workings->knows_fit)
		judge_fit(analysis, &analysis->sum, false);
	return &analysis->workings->fit;
}

struct source_text *analysis_text(struct analysis *analysis)
{
	struct source_text *const text = source_file_text(&analysis->file);

	if (!text)
		problems_add(analysis->problems, PROBLEM_NO_SOURCE,
			     source_file_location(&analysis->file), 0, "%s",
			     analysis->file.failure);
	return text;
}

struct family_list analysis_families(const struct analysis *analysis, size_t first, size_t end)
{
	return families_find(analysis->sum.functions + first, analysis->sum.functions + end,
			     analysis->tests->counts_leaders, analysis->arena);
}

static struct source_group take_side(struct source_group *group, enum side side)
{
	struct source_group taken = { arena_array(group->arena, struct source, group->count + 1),
				      .arena = group->arena, .from_regions = group->from_regions };
	size_t kept = 0;

	for (size_t i = 0; i < group->count; i++) {
		if (group->sources[i].key.side != side) {
			group->sources[kept++] = group->sources[i];
			continue;
		}
		taken.sources[taken.count] = group->sources[i];
		taken.sources[taken.count++].key.side = SIDE_MAIN;
	}
	group->count = kept;
	return taken;
}

/* Leaves only the current data in the group. */
static void set_aside(struct sides *sides, const struct workings *workings,
		      struct source_group *group)
{
	sides->before = take_side(group, SIDE_OTHER);
	sides->aliases = take_side(group, SIDE_ALIAS);
	if (group->count == 0 || workings->analyser->finisher->filters->kinds == 0 ||
	    (!workings->changed && workings->analyser->changes->has_diff))
		return;

	const struct source sum = group_sum(group);

	sides->unfiltered.line_count = sum.line_count;
	sides->unfiltered.lines =
		(struct line *)arena_copy(group->arena,
					  (struct span){ (const char *)sum.lines,
							 sum.line_count * sizeof(*sum.lines) })
			.data;
	sides->unfiltered_totals = source_totals(&sum);
}

struct source_file old_file_of(const struct source_file *file, struct span text)
{
	return (struct source_file){ file->path,
				     file->language,
				     file->rules,
				     file->arena,
				     .was_read = true,
				     .failure = text.data ? NULL : "its old text is not known",
				     .text = { .bytes = text, .arena = file->arena } };
}

static struct line_map one_edit(struct edit edit, struct arena *arena)
{
	return (struct line_map){ memcpy(arena_array(arena, struct edit, 1), &edit, sizeof(edit)),
				  1 };
}

/* Sets the line map. *old_text gets the text before the diff if that is wanted and can be known. */
static bool map_lines(struct analysis *analysis, bool wants_old_text, struct span *old_text,
		      struct error *error)
{
	struct workings *const workings = analysis->workings;
	const struct diff *const diff = &workings->analyser->changes->diff;
	const struct diff_file *const file = workings->changed->file;
	struct arena *const arena = analysis->arena;
	struct source_text *const now = file->is_deleted
						? &(struct source_text){ SPAN(""), .arena = arena }
						: source_file_text(&analysis->file);

	if (!diff_line_map(diff, file, arena, &workings->map, error))
		return false;
	if (file->is_deleted &&
	    workings->map.count == 0) { /* git diff -D shows none of its lines */
		workings->map = one_edit((struct edit){ 1, INT32_MAX, 1, 0 }, arena);
		return true;
	}
	if (now && file->is_copy)
		workings->map = one_edit((struct edit){ 1, file->old_path.size ? INT32_MAX : 0, 1,
							text_line_count(now) },
					 arena);
	if (!now || file->is_copy || (!wants_old_text && !has_lone_return(now->bytes)))
		return true;
	if (!diff_old_text(diff, file, now->bytes, arena, old_text, error))
		return false;
	line_map_count_returns(workings->map, *old_text, now->bytes);
	return true;
}

/* Adds the lines that `source` has a record of and `other` has not. */
static void find_lines_only_in(const struct source *source, const struct source *other,
			       line_set *lines)
{
	for (size_t i = 0, k = 0; i < source->line_count; i++) {
		const uint32_t line = source->lines[i].number;

		while (k < other->line_count && other->lines[k].number < line)
			k++;
		if (k == other->line_count || other->lines[k].number != line)
			line_set_add(lines, line, line);
	}
}

/* Runs the filters on data that is not the source's own. What they complain of is ignored. */
static void filter_quietly(struct analysis *analysis, struct source_group *group,
			   struct source_file *file)
{
	struct finisher finisher = *analysis->workings->analyser->finisher;
	struct filters filters = *finisher.filters;
	problem_list ignored = { 0 };

	if (file != &analysis->file)
		filters.kinds &= ~FILTER_BIT(FILTER_MISSING);
	finisher.filters = &filters;
	finisher.checksums = CHECKSUMS_DROPPED;
	finisher.keep_clashes = true;
	finish_group(&finisher, group, file, &ignored);
	problems_free(&ignored);
}

/* With no diff, the text is taken for the baseline's too, unless the baseline's lines deny that.
 * The filters that read it can then not be applied, which is refused if it could matter. */
static bool text_suits_baseline(const struct analysis *analysis, const struct sides *sides)
{
	const struct analyser *const analyser = analysis->workings->analyser;
	const struct filters *const filters = analyser->finisher->filters;

	if (analyser->changes->has_diff || sides->unfiltered.line_count == 0)
		return true;

	const struct source before = group_sum(&sides->before);
	const struct totals totals = source_totals(&analysis->sum);
	line_set strangers = { 0 };

	find_lines_only_in(&before, &sides->unfiltered, &strangers);

	const bool suits = strangers.count == 0;

	vector_free(&strangers);
	if (!suits &&
	    (filters->options->kinds & TEXT_FILTERS || filters_have(filters, FILTER_OMIT_LINES)) &&
	    memcmp(&totals, &sides->unfiltered_totals, sizeof(totals)) != 0)
		problems_add(
			analysis->problems, PROBLEM_DIFF, analysis->path.data, 0,
			"it has changed since the baseline, so the filters that read its text cannot be "
			"applied to both sides; give --since or --diff");
	return suits;
}

/* Returns the sum of the baseline, after the filters. */
static struct source filter_baseline(struct analysis *analysis, struct sides *sides,
				     struct span old_text)
{
	struct source_group *const before = &sides->before;
	struct source_file old_file = old_file_of(&analysis->file, old_text);

	if (before->count > 0)
		filter_quietly(analysis, before,
			       !analysis->changed_file && text_suits_baseline(analysis, sides)
				       ? &analysis->file
				       : &old_file);
	if (before->count == 0)
		return (struct source){ 0 };

	const struct source sum = group_sum(before);

	analysis->changes->summary.counts.before = group_totals(before, &sum);
	return sum;
}

static void account(struct analysis *analysis, struct sides *sides)
{
	struct source_group *const aliases = &sides->aliases;
	struct source with_aliases = analysis->sum;
	line_set filtered = { 0 };

	if (aliases->count > 0) {
		filter_quietly(analysis, aliases, &analysis->file);
		aliases->sources[aliases->count++] = analysis->sum;
		with_aliases = group_sum(aliases);
	}
	find_lines_only_in(&sides->unfiltered, &analysis->sum, &filtered);
	account_for_added_lines(analysis, &with_aliases, &filtered);
	vector_free(&filtered);
}

static bool compare(struct analysis *analysis, struct sides *sides, struct error *error)
{
	const struct workings *const workings = analysis->workings;
	struct span old_text = { 0 };

	if (workings->changed && !map_lines(analysis, sides->before.count > 0, &old_text, error))
		return false;

	const struct source before = filter_baseline(analysis, sides, old_text);

	if (workings->changed && workings->changed->has_data)
		account(analysis, sides);
	if (workings->analyser->changes->has_baseline)
		compare_with_baseline(analysis, &before);
	return true;
}

bool analyse(struct analysis *analysis, const struct analyser *analyser, struct source_group *group,
	     problem_list *problems, struct error *error)
{
	const struct finisher *const finisher = analyser->finisher;
	const struct span path = group->sources->key.path;
	struct sides sides = { 0 };

	begin(analysis, analyser, path, changes_find(analyser->changes, path), group->arena);
	analysis->tests = group;
	analysis->problems = problems;
	trace_begin_named(STEP_FILTER, path);
	regions_resolve(group, finisher->fragment, analyser->is_sparse, problems);
	if (analysis->changes)
		set_aside(&sides, analysis->workings, group);

	/* A build is checked wherever that costs no reading. */
	if (group->count > 0 && finisher->is_capture &&
	    analysis->file.language.filtering == FILTERED_AS_C &&
	    finisher_reads_text(finisher, group, analysis->file.language))
		judge_fit(analysis, group->sources, true);
	if (group->count > 0)
		finish_group(finisher, group, &analysis->file, problems);
	trace_end();
	if (group->count > 0) {
		analysis->sum = group_sum(group);
		if (analysis->sum.region_count > 0)
			analysis->sum = regions_preview(&analysis->sum, group->arena);
		analysis->totals = group_totals(group, &analysis->sum);
	}
	return !analysis->changes || compare(analysis, &sides, error);
}

bool analyse_without_data(struct analysis *analysis, const struct analyser *analyser,
			  const struct changed_file *changed, struct arena *arena, bool *needs_data,
			  struct error *error)
{
	struct span old_text;

	begin(analysis, analyser, changes_local_path(analyser->changes, changed, arena), changed,
	      arena);
	if (!map_lines(analysis, false, &old_text, error))
		return false;

	const struct line_map *const map = &analysis->workings->map;

	*needs_data = !changed->is_excluded &&
		      account_for_added_lines(analysis, &analysis->sum, &(line_set){ 0 });
	for (size_t i = 0; changed->is_excluded && i < map->count; i++)
		analysis->changes->summary.counts.accounts[ACCOUNT_EXCLUDED] +=
			map->items[i].new_count;
	return true;
}

void analysis_free(struct analysis *analysis)
{
	vector_free(&analysis->workings->changes.added);
	change_summary_free(&analysis->workings->changes.summary);
}
