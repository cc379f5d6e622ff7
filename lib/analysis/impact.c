#include "analysis/impact.h"

#include "analysis/analyser.h"

void impact_widen(struct impact *impact, enum reach_kind reach, uint32_t line, enum doubt doubt)
{
	if (reach <= impact->reach)
		return;
	impact->reach = reach;
	impact->doubt = doubt;
	impact->line = line;
}

static void give_up(struct impact *impact, uint32_t line, enum doubt doubt)
{
	impact_widen(impact, REACHES_ALL, line, doubt);
}

/* Sets *old_file to the file before the diff, unless the impact is in doubt by then. */
static bool compare_texts(const struct changes *changes, const struct changed_file *changed,
			  struct arena *arena, struct source_file *old_file, struct impact *impact,
			  struct error *error)
{
	const struct diff_file *const file = changed->file;
	struct buffer bytes = { 0 };
	struct source_file local = { changes_local_path(changes, changed, arena), changed->language,
				     changes->rules, arena, .bytes = &bytes };
	struct source_text *const new_text =
		file->is_deleted ? &(struct source_text){ SPAN(""), .arena = arena }
				 : source_file_text(&local);
	struct span old_text = SPAN("");
	bool is_applied = false;
	bool ok = !new_text || diff_check_applied(&changes->diff, file, new_text->bytes, arena,
						  &is_applied, error);

	if (!ok || !new_text || !is_applied || (file->is_deleted && !file->patch))
		give_up(impact, 0, DOUBT_NOT_APPLIED);
	else if (changed->language.role < ROLE_FRAGMENT)
		give_up(impact, 0, DOUBT_NOT_C);
	else if (!file->is_copy)
		ok = diff_old_text(&changes->diff, file, new_text->bytes, arena, &old_text, error);
	*old_file = old_file_of(&local, old_text);
	if (ok && impact->reach != REACHES_ALL)
		impact_of_texts(&old_file->text, new_text, changed->language, impact);
	buffer_free(&bytes);
	return ok;
}

static bool was_run_by_a_test(const struct analysis *analysis, struct line_range lines)
{
	for (size_t i = 0; i < analysis->tests->count; i++)
		if (analysis->tests->sources[i].key.test.size > 0 &&
		    source_has_run(&analysis->tests->sources[i], lines.first, lines.last))
			return true;
	return false;
}

bool impact_of_source(struct analysis *analysis, struct impact *impact, struct error *error)
{
	const struct changed_file *const changed = analysis->workings->changed;
	const struct span stamp = analysis->stamp;
	struct source_file old_file;

	/* git does not see every source change, nor did the tests have to run on a commit. */
	impact->file = changed ? changed->file->path : analysis->path;
	if (!changed && stamp.size > 0 &&
	    (impact->maps_lines ? fit_of_stamp(stamp, &analysis->file).answer != FIT_YES
				: stamp_is_stale(stamp)))
		give_up(impact, 0, DOUBT_OLD_TEXT);
	if (!changed)
		return true;
	if (!compare_texts(analysis->workings->analyser->changes, changed, analysis->arena,
			   &old_file, impact, error))
		return false;
	if (impact->maps_lines && !span_equal(changed->file->path, changed->file->old_path))
		give_up(impact, 0, DOUBT_RENAMED);
	if (impact->reach == REACHES_ALL ||
	    (impact->reach == REACHES_FUNCTIONS && impact->functions.count == 0 && stamp.size == 0))
		return true;
	if (changed->has_aliases)
		give_up(impact, 0, DOUBT_ALIASES);
	if ((stamp.size > 0 ? fit_of_stamp(stamp, &old_file)
			    : fit_of_records(&analysis->sum, &old_file, RECORDS_OF_TRACEFILE))
			    .answer != FIT_YES ||
	    text_renumbers_lines(&old_file.text))
		give_up(impact, 0, DOUBT_OLD_TEXT);
	if (impact->reach == REACHES_UNIT &&
	    !was_run_by_a_test(analysis, (struct line_range){ 1, UINT32_MAX }))
		give_up(impact, impact->line, DOUBT_NOT_SEEN_TO_RUN);
	for (size_t i = 0; i < impact->functions.count; i++)
		if (!was_run_by_a_test(analysis, impact->functions.items[i]))
			give_up(impact, impact->functions.items[i].first, DOUBT_NOT_SEEN_TO_RUN);
	return true;
}

size_t impact_file_count(const struct analyser *analyser)
{
	return analyser->changes->count;
}

bool impact_of_file(const struct analyser *analyser, uint32_t number, struct impact *impact,
		    struct error *error)
{
	const struct changed_file *const changed = &analyser->changes->files[number - 1];
	struct arena arena = { 0 };
	struct source_file old_file;
	bool ok = true;

	impact->file = changed->file->path;
	if (changed->file->gap == GAP_SUBMODULE)
		give_up(impact, 0, DOUBT_SUBMODULE);
	else if (changed->file->gap != GAP_NONE && changed->language.role >= ROLE_FRAGMENT)
		give_up(impact, 0, DOUBT_NO_HUNKS);
	else if (changed->language.role >= ROLE_FRAGMENT)
		ok = compare_texts(analyser->changes, changed, &arena, &old_file, impact, error);
	else
		give_up(impact, 0, DOUBT_NOT_C);
	if (impact->functions.count > 0 || impact->reach == REACHES_UNIT)
		give_up(impact,
			impact->functions.count ? impact->functions.items->first : impact->line,
			DOUBT_FILE_WITHOUT_DATA);
	arena_free(&arena);
	return ok;
}
