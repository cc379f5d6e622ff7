#include "analysis/analyser.h"

#include "base/file.h"
#include "filter/regions.h"
#include "model/stamp.h"
#include "path/pattern_index.h"
#include "profile/trace.h"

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
	workings->accountant =
		(struct accountant){ &workings->accounted, &workings->filtered,
				     &workings->exclusions,
				     .is_excluded = changed && changed->is_excluded };
	workings->chooser = (struct chooser){ &analysis->sum, .accountant = &workings->accountant };
	if ((!changes->has_diff && !changes->has_baseline) || changes->is_upcoming)
		return;
	analysis->changes = &workings->changes;
	analysis->name = changed ? changed->file->path : changes_name(changes, path, arena);

	/* The diff describes the file in the checkout, wherever the data was made. */
	const char *const local = changed ? changes_local_path(changes, changed, arena).data : NULL;

	if (local && file_exists(local))
		analysis->file.location = local;
}

static void set_fit(struct analysis *analysis, struct fit fit)
{
	analysis->workings->fit = fit;
	analysis->workings->knows_fit = true;
	if (fit_is_refuted(&fit))
		problems_add(analysis->problems, PROBLEM_EDITED,
			     source_file_location(&analysis->file), fit.line, "%s",
			     fit_cause(&fit, analysis->arena));
}

const struct fit *analysis_fit(struct analysis *analysis)
{
	if (!analysis->workings->knows_fit)
		set_fit(analysis, analysis->stamp.size > 0
					  ? fit_of_stamp(analysis->stamp, &analysis->file)
					  : fit_of_records(&analysis->sum, &analysis->file,
							   RECORDS_OF_TRACEFILE));
	return &analysis->workings->fit;
}

static bool is_known_source(const struct analysis *analysis, struct span path)
{
	const struct language language =
		language_of(analysis->workings->analyser->changes->languages, path);

	return language.role != ROLE_OTHER || language.filtering != FILTERED_AS_NOTHING ||
	       is_in_other_language(path);
}

/* Data can name any file, through a tracefile's SF, a link or a #line directive. */
static bool judge_showing(struct analysis *analysis)
{
	const char *const location = source_file_location(&analysis->file);

	if (is_known_source(analysis, span_of(location)) && !file_is_link(location))
		return true;

	const struct span real = file_real_path(location, analysis->arena);
	const string_list *const allowed = analysis->workings->analyser->shown_patterns;

	for (size_t i = 0; allowed && i < allowed->count; i++)
		if (pattern_matches(allowed->items[i], real, false, false))
			return true;
	return is_known_source(analysis, real) || is_compilers_header(real);
}

bool analysis_may_be_shown(struct analysis *analysis)
{
	struct workings *const workings = analysis->workings;

	if (!workings->knows_showing)
		workings->may_be_shown = judge_showing(analysis);
	workings->knows_showing = true;
	return workings->may_be_shown;
}

struct source_text *analysis_text(struct analysis *analysis)
{
	struct source_text *const text = source_file_text(&analysis->file);

	if (!text)
		problems_add(analysis->problems, PROBLEM_NO_SOURCE,
			     source_file_location(&analysis->file), 0, "%s",
			     analysis->file.failure);
	return text && analysis_may_be_shown(analysis) && !analysis_is_stale(analysis) ? text
										       : NULL;
}

const struct meaning *analysis_meanings(struct analysis *analysis, const struct branch_block *block)
{
	const bool may_be_named =
		block->branches->route.traits & ROUTE_TRACED || branch_block_is_from_regions(block);

	return may_be_named && analysis_may_be_shown(analysis) && !analysis_is_stale(analysis)
		       ? choices_of(&analysis->workings->chooser, block)
		       : NULL;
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
	    (!workings->changed && !workings->analyser->changes->has_baseline))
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
				     .is_withheld = !text.data,
				     .failure = text.data ? NULL : "its old text is not known",
				     .text = { .bytes = text, .arena = file->arena } };
}

static struct line_map one_edit(struct edit edit, struct arena *arena)
{
	return (struct line_map){ memcpy(arena_array(arena, struct edit, 1), &edit, sizeof(edit)),
				  1 };
}

bool map_lines(struct analysis *analysis, const struct changes *changes,
	       const struct changed_file *changed, bool wants_old_text, struct line_map *map,
	       struct span *old_text, struct error *error)
{
	const struct diff *const diff = &changes->diff;
	const struct diff_file *const file = changed->file;
	struct arena *const arena = analysis->arena;
	struct source_text *const now = file->is_deleted
						? &(struct source_text){ SPAN(""), .arena = arena }
						: source_file_text(&analysis->file);
	bool is_applied = true;

	if (!diff_line_map(diff, file, arena, map, error) ||
	    (now && changes->base.size == 0 &&
	     !diff_check_applied(diff, file, now->bytes, arena, &is_applied, error)))
		return false;
	if (!is_applied)
		problems_add(analysis->problems, PROBLEM_NOT_APPLIED, file->path.data, 0,
			     "the diff is not applied: its lines are not where it says");
	if (file->is_deleted && map->count == 0) { /* git diff -D shows none of its lines */
		*map = one_edit((struct edit){ 1, INT32_MAX, 1, 0 }, arena);
		return true;
	}
	if (now && file->is_copy)
		*map = one_edit((struct edit){ 1, file->old_path.size ? INT32_MAX : 0, 1,
					       text_line_count(now) },
				arena);
	if (!now || file->is_copy || (!wants_old_text && !has_lone_return(now->bytes)))
		return true;
	if (!diff_old_text(diff, file, now->bytes, arena, old_text, error))
		return false;
	line_map_count_returns(*map, *old_text, now->bytes);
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

void filter_quietly(struct analysis *analysis, struct source_group *group, struct source_file *file)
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

/* Sets what the accountant goes by. The records of a stale source say nothing of its text. */
static void prepare_accounts(struct analysis *analysis, struct sides *sides)
{
	struct workings *const workings = analysis->workings;
	struct source_group *const aliases = &sides->aliases;

	if (analysis->totals.stale_sources > 0)
		return;
	workings->accounted = analysis->sum;
	if (aliases->count > 0) {
		filter_quietly(analysis, aliases, &analysis->file);
		aliases->sources[aliases->count++] = analysis->sum;
		workings->accounted = group_sum(aliases);
	}
	find_lines_only_in(&sides->unfiltered, &analysis->sum, &workings->filtered);
}

static bool compare(struct analysis *analysis, struct sides *sides, struct error *error)
{
	struct workings *const workings = analysis->workings;
	const struct changes *const changes = workings->analyser->changes;

	if (workings->changed &&
	    !map_lines(analysis, changes, workings->changed, sides->before.count > 0,
		       &workings->map, &workings->old_text, error))
		return false;
	if (workings->changed && workings->changed->has_data && analysis->totals.sources > 0)
		analysis->totals.stale_sources =
			analysis->changes->summary.counts.stale_changed_sources =
				analysis_is_stale(analysis);
	prepare_accounts(analysis, sides);
	if (workings->changed && workings->changed->has_data)
		account_for_added_lines(analysis);
	return !changes->has_baseline ||
	       hold_against_baseline(analysis, &sides->before,
				     sides->unfiltered.line_count > 0 ? &sides->unfiltered_totals
								      : &analysis->totals,
				     error);
}

static struct fit fit_of_build(struct analysis *analysis, const struct source_group *group,
			       uint32_t origins)
{
	const struct tree_facts *const tree = &analysis->workings->analyser->tree;

	if (origins & ORIGIN_OUTDATED && tree->times_tell)
		return (struct fit){ .answer = FIT_NEWER };

	/* A module's time is that of linking, which says little of when its parts were compiled. */
	if (!origins && !tree->was_copied && !group->from_regions)
		return (struct fit){ .answer = FIT_YES };

	const struct source sum = group_sum(group);

	return fit_of_records(&sum, &analysis->file,
			      origins || tree->was_copied ? RECORDS_OF_BUILD : RECORDS_AT_A_GLANCE);
}

/* Sets the stamp, and judges the text if the filters or the rules depend on that. Returns whether
 * it is stale for certain. A plain capture only warns, where that costs no reading. */
static bool check_text(struct analysis *analysis, const struct source_group *group,
		       uint32_t origins)
{
	const struct analyser *const analyser = analysis->workings->analyser;
	const struct finisher *const finisher = analyser->finisher;
	const struct claims stamps = group_stamp(group);
	const bool reads_text = finisher_reads_text(finisher, group, analysis->file.language);

	if (stamp_is_stale(stamps.greatest.text))
		analysis->stamp = stamps.greatest.text;
	else if (span_equal(stamp_digest(stamps.least.text), stamp_digest(stamps.greatest.text)))
		analysis->stamp = stamps.least.text;
	if (analyser->changes->is_upcoming)
		return false;
	if (analyser->checks_builds && (finisher->is_capture || origins & ORIGIN_OUTDATED)) {
		const struct source_text *const text = source_file_text(&analysis->file);

		set_fit(analysis, fit_of_build(analysis, group, origins));
		analysis->workings->accountant.is_fresh = !origins && !analyser->tree.was_copied;
		if (text)
			analysis->stamp =
				stamp_make(analysis_is_stale(analysis) ? NULL : &text->bytes,
					   analyser->commit, analysis->arena);
		return analysis_is_stale(analysis);
	}
	if (finisher->is_capture && reads_text &&
	    analysis->file.language.filtering == FILTERED_AS_C)
		set_fit(analysis,
			fit_of_records(group->sources, &analysis->file, RECORDS_AT_A_GLANCE));
	return analysis->stamp.size > 0 && (analyser->has_rules || reads_text) &&
	       analysis_is_stale(analysis);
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

	const struct source_group carried =
		analyser->carried ? take_side(group, SIDE_CARRIED) : (struct source_group){ 0 };
	const uint32_t origins = settle_origins(analysis, group);

	regions_resolve(group, finisher->fragment, analyser->is_sparse, problems);
	if (analysis->changes)
		set_aside(&sides, analysis->workings, group);

	/* The filters must not go by another text than the one that was compiled. */
	const bool is_stale = group->count > 0 && check_text(analysis, group, origins);
	struct source_file withheld = old_file_of(&analysis->file, (struct span){ 0 });

	if (group->count > 0)
		finish_group(finisher, group, is_stale ? &withheld : &analysis->file, problems);
	if (group->count > 0 && carried.count > 0)
		carry_tests(analysis, group, &carried);
	trace_end();
	if (group->count > 0) {
		analysis->sum = group_sum(group);
		if (analysis->sum.region_count > 0)
			analysis->sum = regions_preview(&analysis->sum, group->arena);
		analysis->totals = group_totals(group, &analysis->sum);
		analysis->totals.stale_sources = is_stale;
	}
	if (!analysis->changes)
		analysis->workings->accounted = analysis->sum;
	else if (!compare(analysis, &sides, error))
		return false;
	if (analysis->totals.sources > 0 &&
	    analyser->seeks_unused >=
		    (analysis->stamp.size > 0 ? UNUSED_IF_STAMPED : UNUSED_EVERYWHERE))
		find_unused(analysis);
	return true;
}

bool analyse_without_data(struct analysis *analysis, const struct analyser *analyser,
			  const struct changed_file *changed, struct arena *arena,
			  problem_list *problems, struct error *error)
{
	begin(analysis, analyser, changes_local_path(analyser->changes, changed, arena), changed,
	      arena);
	analysis->problems = problems;
	if (!map_lines(analysis, analyser->changes, changed, false, &analysis->workings->map,
		       &analysis->workings->old_text, error))
		return false;

	account_for_added_lines(analysis);
	return true;
}

void analyse_text(struct analysis *analysis, const struct analyser *analyser, struct span path,
		  struct arena *arena)
{
	begin(analysis, analyser, path, NULL, arena);
}

void analysis_free(struct analysis *analysis)
{
	vector_free(&analysis->workings->filtered);
	vector_free(&analysis->workings->changes.added);
	change_summary_free(&analysis->workings->changes.summary);
}
