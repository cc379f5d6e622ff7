/* Which text the baseline's data of a source was made from, and so how its lines map to the current
 * ones. They are never taken by their numbers alone. */
#include "analysis/analyser.h"
#include "model/stamp.h"

/* The filters that the user can ask for, and whose result depends on the text. */
#define TEXT_FILTERS                                                                           \
	(FILTER_BIT(FILTER_BLANK) | FILTER_BIT(FILTER_BRACE) | FILTER_BIT(FILTER_BRANCH) |     \
	 FILTER_BIT(FILTER_BRANCH_REGION) | FILTER_BIT(FILTER_DIRECTIVE) |                     \
	 FILTER_BIT(FILTER_INITIALIZER) | FILTER_BIT(FILTER_LINE) | FILTER_BIT(FILTER_RANGE) | \
	 FILTER_BIT(FILTER_REGION) | FILTER_BIT(FILTER_TRIVIAL))

/* The baseline's text, and the edits that lead from it to the current one. */
struct mapping {
	struct line_map map;
	struct span text;    /* its data is NULL if that is not known */
	const char *refusal; /* why there is no map; or NULL */
};

/* Where the first record of each function starts, by name. */
static struct table index_functions(const struct source *source, struct arena *arena)
{
	struct table by_name = { 0 };

	for (size_t i = source->function_count; i-- > 0;)
		*table_enter(&by_name, arena, source->functions[i].name_hash, NULL, NULL) =
			&source->functions[i];
	return by_name;
}

/* Sets *anchor to the last line on which a function starts on both sides. */
static bool has_moved_function(const struct analysis *analysis, const struct source *before,
			       struct line_map map, uint32_t *anchor)
{
	const struct table now = index_functions(&analysis->sum, analysis->arena);
	const struct table then = index_functions(before, analysis->arena);
	uint32_t position = 0;

	for (const struct function *old; (old = table_next(&then, &position));) {
		const struct function *const twin = table_find(&now, old->name_hash, NULL, NULL);
		const uint32_t line = line_map_new_line(map, old->start_line);

		if (!twin || line == 0 || line_map_old_line(map, twin->start_line) == 0)
			continue;
		if (twin->start_line != line)
			return true;
		*anchor = (uint32_t)larger_of(*anchor, line);
	}
	return false;
}

/* The index of the first of the baseline's lines that is unchanged, lies below the line `anchor` of
 * the current text, and has no record there. */
static size_t find_stranger(const struct source *now, const struct source *before,
			    struct line_map map, uint32_t anchor)
{
	size_t i = 0;

	for (uint32_t line; i < before->line_count; i++)
		if ((line = line_map_new_line(map, before->lines[i].number)) > anchor &&
		    !source_line(now, line))
			break;
	return i;
}

/* Whether the baseline's lines, from the index `first` on, are the current ones but for a shift. */
static bool is_shifted(const struct source *now, const struct source *before, struct line_map map,
		       size_t first)
{
	if (first == before->line_count || now->line_count == 0)
		return false;

	const uint32_t last = line_map_new_line(map, before->lines[before->line_count - 1].number);
	const uint32_t shift = now->lines[now->line_count - 1].number - last;
	bool has_new_line = false;

	for (size_t i = first; i < before->line_count; i++) {
		const uint32_t line = line_map_new_line(map, before->lines[i].number);

		if (line > 0 && !source_line(now, line + shift))
			return false;
		has_new_line |= line > 0 && line_map_old_line(map, line + shift) > 0 &&
				!source_line(before, line_map_old_line(map, line + shift));
	}
	return has_new_line;
}

/* For a baseline whose text cannot be told by a digest. Other instances of a template add or remove
 * records, but only an edit moves them. */
static const char *judge_by_records(struct analysis *analysis, const struct source_group *before,
				    const struct mapping *mapping)
{
	const struct source sum = group_sum(before);
	struct source_file old_file = old_file_of(&analysis->file, mapping->text);
	uint32_t anchor = 0;

	if (has_moved_function(analysis, &sum, mapping->map, &anchor))
		return "its functions are on other lines in the baseline";
	if (find_stranger(&analysis->sum, &sum, mapping->map, 0) == sum.line_count)
		return NULL;

	const struct fit fit =
		fit_of_records(&sum, analysis->workings->changed ? &old_file : &analysis->file,
			       RECORDS_OF_TRACEFILE);

	return fit_is_refuted(&fit) ||
			       is_shifted(&analysis->sum, &sum, mapping->map,
					  find_stranger(&analysis->sum, &sum, mapping->map, anchor))
		       ? "its code is on other lines in the baseline"
		       : NULL;
}

static bool is_text_of(struct span stamp, struct span text, struct arena *arena)
{
	return text.data && stamp_number(stamp) == text_digest(text, arena);
}

static const char *explain_refusal(const struct changes *changes, struct span stamp,
				   struct arena *arena)
{
	if (stamp_is_stale(stamp))
		return "it was stale when the baseline was captured";
	if (changes->lost_commit.size > 0)
		return arena_printf(
			arena,
			"it has changed since the baseline, whose commit %.12s is not in this repository",
			changes->lost_commit.data);
	return stamp_commit(stamp).size > 0
		       ? "the baseline was captured from a text that was not committed"
		       : "it has changed since the baseline, which names no commit";
}

/* It tries the text before the diff, then the current one, and then that of the baseline's commit.
 */
static bool find_mapping(struct analysis *analysis, const struct source_group *before,
			 struct mapping *mapping, struct error *error)
{
	const struct workings *const workings = analysis->workings;
	const struct changes *const changes = workings->analyser->changes;
	const struct changed_file *const moved_on =
		changes->since_baseline ? changes_find(changes->since_baseline, analysis->path)
					: NULL;
	const struct span stamp = group_stamp(before).greatest.text;
	const bool is_current =
		stamp.size > 0 && span_equal(stamp_digest(stamp), stamp_digest(analysis->stamp));

	*mapping = (struct mapping){ workings->map, .text = workings->old_text };
	if (before->count == 0)
		return !moved_on || map_lines(analysis, changes->since_baseline, moved_on, false,
					      &mapping->map, &mapping->text, error);
	if (stamp.size == 0 || (!is_current && !moved_on &&
				(workings->changed ? !mapping->text.data
						   : analysis->stamp.size == 0 &&
							     !source_file_text(&analysis->file)))) {
		mapping->refusal = judge_by_records(analysis, before, mapping);
		return true;
	}
	if (is_text_of(stamp, mapping->text, analysis->arena))
		return true;
	*mapping = (struct mapping){ 0 };
	if (is_current || fit_of_stamp(stamp, &analysis->file).answer == FIT_YES)
		return true;
	if (moved_on && !map_lines(analysis, changes->since_baseline, moved_on, true, &mapping->map,
				   &mapping->text, error))
		return false;
	if (!is_text_of(stamp, mapping->text, analysis->arena))
		mapping->refusal = explain_refusal(changes, stamp, analysis->arena);
	return true;
}

/* Without the baseline's text, the filters that read it cannot be applied to both sides. */
static void check_filters(const struct analysis *analysis, const struct totals *unfiltered)
{
	const struct filters *const filters = analysis->workings->analyser->finisher->filters;
	const struct totals totals = source_totals(&analysis->sum);

	if ((filters->options->kinds & TEXT_FILTERS || filters_have(filters, FILTER_OMIT_LINES)) &&
	    unfiltered != &analysis->totals && memcmp(&totals, unfiltered, sizeof(totals)) != 0)
		problems_add(
			analysis->problems, PROBLEM_DIFF, analysis->path.data, 0,
			"it has changed since the baseline, so the filters that read its text cannot be applied to both sides; give --since or --diff");
}

bool hold_against_baseline(struct analysis *analysis, struct source_group *before,
			   const struct totals *unfiltered, struct error *error)
{
	struct change_counts *const counts = &analysis->changes->summary.counts;
	struct source sum = { 0 };
	struct mapping mapping;

	if (!find_mapping(analysis, before, &mapping, error))
		return false;

	const bool is_stale = analysis->totals.stale_sources > 0;
	const bool is_unchanged = !mapping.refusal && !is_stale && mapping.map.count == 0;
	struct source_file old_file =
		old_file_of(&analysis->file, mapping.refusal ? (struct span){ 0 } : mapping.text);

	if (before->count > 0)
		filter_quietly(analysis, before, is_unchanged ? &analysis->file : &old_file);
	if (before->count > 0) {
		sum = group_sum(before);
		counts->before = group_totals(before, &sum);
	}
	if (mapping.refusal && !is_stale) {
		problems_add(analysis->problems, PROBLEM_BASELINE_TEXT, analysis->path.data, 0,
			     "%s", mapping.refusal);
		check_filters(analysis, unfiltered);
		counts->unmapped_sources = counts->before.lines.hit > 0;
	} else if (!is_stale) {
		compare_with_baseline(analysis, &sum, mapping.map);
	}
	return true;
}
