#include "gate/inspection.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/path.h"

/* The filters that the user can ask for, and whose result depends on the text. */
#define TEXT_FILTERS                                                                           \
	(FILTER_BIT(FILTER_BLANK) | FILTER_BIT(FILTER_BRACE) | FILTER_BIT(FILTER_BRANCH) |     \
	 FILTER_BIT(FILTER_BRANCH_REGION) | FILTER_BIT(FILTER_DIRECTIVE) |                     \
	 FILTER_BIT(FILTER_INITIALIZER) | FILTER_BIT(FILTER_LINE) | FILTER_BIT(FILTER_RANGE) | \
	 FILTER_BIT(FILTER_REGION) | FILTER_BIT(FILTER_TRIVIAL))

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

/* The diff describes the file in the checkout, wherever the data was made. */
static void prefer_checkout(struct inspection *inspection)
{
	struct source_file *const file = inspection->exclusions->file;
	const char *const local = path_resolve(file->arena, inspection->changes->places.checkout,
					       inspection->result.file->path)
					  .data;

	if (file_exists(local))
		file->location = local;
}

void inspection_begin(struct inspection *inspection, struct source_group *group)
{
	const struct span path = group->sources->key.path;
	const struct changed_file *const changed = changes_find(inspection->changes, path);

	inspection->result.name = changes_name(inspection->changes, path, group->arena);
	inspection->before = take_side(group, SIDE_OTHER);
	inspection->aliases = take_side(group, SIDE_ALIAS);
	if (changed) {
		inspection->result.file = changed->file;
		inspection->has_data = changed->has_data;
		prefer_checkout(inspection);
	}
	if (group->count == 0 || inspection->finisher->filters->kinds == 0 ||
	    (!changed && inspection->changes->diff))
		return;

	const struct source sum = group_sum(group);

	inspection->unfiltered.line_count = sum.line_count;
	inspection->unfiltered.lines =
		(struct line *)arena_copy(group->arena,
					  (struct span){ (const char *)sum.lines,
							 sum.line_count * sizeof(*sum.lines) })
			.data;
	inspection->unfiltered_totals = source_totals(&sum);
}

/* The text that the diff's lines count, with its line endings as they are on the disk. */
static bool read_raw_text(struct source_file *file, struct span *text)
{
	struct buffer bytes = { 0 };
	struct error ignored;
	const bool ok = file_read(source_file_location(file), &bytes, &ignored);

	*text = ok ? arena_copy(file->arena, buffer_span(&bytes)) : SPAN("");
	buffer_free(&bytes);
	return ok;
}

/* Sets the edits. *old_text gets the text before them if that is wanted and can be known. */
static bool read_edits(struct inspection *inspection, bool wants_old_text, struct span *old_text,
		       struct error *error)
{
	const struct diff *const diff = inspection->changes->diff;
	const struct diff_file *const changed = inspection->result.file;
	struct source_file *const file = inspection->exclusions->file;
	struct line_map *const edits = &inspection->result.edits;
	struct span text = SPAN("");

	if (!diff_line_map(diff, changed, file->arena, edits, error))
		return false;
	if (changed->is_deleted && edits->count == 0) { /* git diff -D shows none of its lines */
		*edits = (struct line_map){ arena_array(file->arena, struct edit, 1), 1 };
		edits->items[0] = (struct edit){ 1, INT32_MAX, 1, 0 };
		return true;
	}
	if (!changed->is_deleted && !read_raw_text(file, &text))
		return true;
	if (changed->is_copy) {
		struct source_text lines = { .bytes = text, .arena = file->arena };

		*edits = (struct line_map){ arena_array(file->arena, struct edit, 1), 1 };
		edits->items[0] = (struct edit){ 1, changed->old_path.size ? INT32_MAX : 0, 1,
						 text_line_count(&lines) };
		return true;
	}
	if (!wants_old_text && !has_lone_return(text))
		return true;
	if (!diff_old_text(diff, changed, text, file->arena, old_text, error))
		return false;
	line_map_count_returns(*edits, *old_text, text);
	lines_replace_lone_returns((char *)old_text->data, old_text->size);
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
static void filter_quietly(const struct inspection *inspection, struct source_group *group,
			   struct source_file *file)
{
	struct filters filters = *inspection->finisher->filters;
	struct finisher finisher = *inspection->finisher;
	problem_list ignored = { 0 };

	if (file != inspection->exclusions->file)
		filters.kinds &= ~FILTER_BIT(FILTER_MISSING);
	finisher.filters = &filters;
	finisher.checksums = CHECKSUMS_DROPPED;
	finisher.keep_clashes = true;
	finish_group(&finisher, group, file, &ignored);
	group->counts_leaders = filters_have(&filters, FILTER_FUNCTION);
	problems_free(&ignored);
}

/* With no diff, the text is taken for the baseline's too, unless the baseline's lines deny that.
 * The filters that read it can then not be applied, which is refused if it could matter. */
static bool text_suits_baseline(const struct inspection *inspection, const struct source *sum,
				problem_list *problems)
{
	const struct filters *const filters = inspection->finisher->filters;

	if (inspection->changes->diff || inspection->unfiltered.line_count == 0)
		return true;

	const struct source before = group_sum(&inspection->before);
	const struct totals totals = source_totals(sum);
	line_set strangers = { 0 };

	find_lines_only_in(&before, &inspection->unfiltered, &strangers);

	const bool suits = strangers.count == 0;

	vector_free(&strangers);
	if (!suits &&
	    (filters->options->kinds & TEXT_FILTERS || filters_have(filters, FILTER_OMIT_LINES)) &&
	    memcmp(&totals, &inspection->unfiltered_totals, sizeof(totals)) != 0)
		problems_add(
			problems, PROBLEM_DIFF, sum->key.path.data, 0,
			"it has changed since the baseline, so the filters that read its text cannot be "
			"applied to both sides; give --since or --diff");
	return suits;
}

static void filter_baseline(struct inspection *inspection, const struct source *sum,
			    struct span old_text, problem_list *problems)
{
	struct source_file *const file = inspection->exclusions->file;
	struct source_group *const before = &inspection->before;
	struct source_file old_file = { .path = file->path,
					.rules = file->rules,
					.arena = file->arena,
					.was_read = true,
					.failure =
						old_text.data ? NULL : "its old text is not known",
					.text = { .bytes = old_text, .arena = file->arena } };
	const bool is_same =
		!inspection->result.file && text_suits_baseline(inspection, sum, problems);

	filter_quietly(inspection, before, is_same ? file : &old_file);
	if (before->count == 0)
		return;

	struct source *const baseline = arena_array(file->arena, struct source, 1);

	*baseline = group_sum(before);
	inspection->baseline = baseline;
	inspection->result.delta.figures.before = group_totals(before, baseline);
}

static void account(struct inspection *inspection, const struct source *sum)
{
	struct source_group *const aliases = &inspection->aliases;
	struct source with_aliases = *sum;
	line_set filtered = { 0 };

	if (aliases->count > 0) {
		filter_quietly(inspection, aliases, inspection->exclusions->file);
		aliases->sources[aliases->count++] = *sum;
		with_aliases = group_sum(aliases);
	}
	find_lines_only_in(&inspection->unfiltered, sum, &filtered);
	inspection->needs_data = changes_account(
		&inspection->result,
		&(struct account_basis){ &with_aliases, &filtered, inspection->exclusions,
					 inspection->exclusions->file->arena });
	vector_free(&filtered);
}

bool inspection_end(struct inspection *inspection, const struct source *sum, problem_list *problems,
		    struct error *error)
{
	const struct diff_file *const file = inspection->result.file;
	struct span old_text = { 0 };

	if (file && !read_edits(inspection, inspection->before.count > 0, &old_text, error))
		return false;
	if (inspection->before.count > 0)
		filter_baseline(inspection, sum, old_text, problems);
	if (inspection->has_data)
		account(inspection, sum);
	if (inspection->changes->has_baseline)
		changes_compare(&inspection->result, sum,
				inspection->baseline ? inspection->baseline : &(struct source){ 0 },
				inspection->exclusions->file->arena);
	return true;
}

bool inspection_of_file(struct inspection *inspection, const struct changed_file *changed,
			struct error *error)
{
	struct span old_text;

	inspection->result.file = changed->file;
	if (!read_edits(inspection, false, &old_text, error))
		return false;
	if (!changed->is_excluded)
		account(inspection, &(struct source){ 0 });
	for (size_t i = 0; changed->is_excluded && i < inspection->result.edits.count; i++)
		inspection->result.delta.figures.accounts[ACCOUNT_EXCLUDED] +=
			inspection->result.edits.items[i].new_count;
	return true;
}

void inspection_free(struct inspection *inspection)
{
	source_changes_free(&inspection->result);
}
