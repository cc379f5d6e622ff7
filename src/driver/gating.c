#include "driver/gating.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/path.h"
#include "diff/git.h"
#include "diff/reader.h"
#include "driver/resources.h"
#include "gate/inspection.h"
#include "path/role.h"
#include "report/parts.h"

static void override(struct percent *limit, struct percent given)
{
	if (given.is_set)
		*limit = given;
}

static struct gate_rules rules_of(const struct settings *settings)
{
	struct gate_rules rules = settings->gate;

	for (enum kind kind = 0; kind < KINDS; kind++)
		override(&rules.total[kind], settings->fail_under[kind]);
	override(&rules.changed.lines, settings->fail_under_changed);
	override(&rules.max_drop, settings->max_drop);
	return rules;
}

static bool read_diff_file(struct gating *gating, problem_list *problems, struct error *error)
{
	const struct settings *const settings = gating->setup->settings;
	const char *const path = settings->diff;

	if (strcmp(path, "-") == 0) {
		if (string_list_has(&settings->operands, "-") ||
		    string_list_has(&settings->baseline, "-"))
			return fail_as(
				error, ERROR_USAGE,
				"the diff and a tracefile cannot both come from standard input");
		return diff_read(&gating->diff, SPAN(""), STDIN_FILENO, "standard input", problems);
	}

	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		problems_add(problems, PROBLEM_DIFF, path, 0, "%s", strerror(errno));
		return false;
	}

	const bool ok = diff_read(&gating->diff, SPAN(""), fd, path, problems);

	close(fd);
	return ok;
}

bool gating_open(struct gating *gating, const struct setup *setup, enum verdict_wish wish,
		 problem_list *problems, struct error *error)
{
	const struct settings *const settings = setup->settings;
	const bool has_diff = settings->diff || settings->since;
	const bool has_baseline = settings->baseline.count > 0;

	if (wish == VERDICT_UNWANTED && !has_diff && !has_baseline)
		return true;
	*gating = (struct gating){
		.setup = setup,
		.wish = wish,
		.rules = rules_of(settings),
		.diff.temporary_directory =
			resources_temporary_directory(settings, settings->memory > 0),
	};
	gating->tally = tally_start(&gating->rules);
	if (settings->diff && settings->since)
		return fail_as(error, ERROR_USAGE, "give either --diff or --since");
	if ((settings->diff && !read_diff_file(gating, problems, error)) ||
	    (settings->since && !(git_read_diff(settings->since, &gating->diff, problems, error) &&
				  git_list_untracked(&gating->untracked, &gating->arena, error))) ||
	    !diff_close(&gating->diff, error))
		return false;
	changes_open(&gating->changes, has_diff ? &gating->diff : NULL, has_baseline,
		     settings->tests.question == ASK_AFFECTED,
		     (struct places){ setup->checkout, setup->root, settings->paths.ignore_case });
	return true;
}

const struct changes *gating_changes(const struct gating *gating)
{
	const struct changes *const changes = &gating->changes;

	return (changes->diff || changes->has_baseline) && !changes->is_upcoming ? changes : NULL;
}

/* Where the data would have a file of the repository; empty if nothing shows that. */
static struct span expected_path(const struct gating *gating, struct span path, struct arena *arena)
{
	const struct changes *const changes = &gating->changes;

	if (changes->prefix.size == 0 && !changes->has_local_sources)
		return SPAN("");
	return path_resolve(
		arena, changes->prefix.size ? changes->prefix : changes->places.checkout, path);
}

/* Unless it is known where the data would have the file, no --include can be held against it: a
 * diff whose paths match nothing would pass. */
static bool is_excluded(const struct gating *gating, struct span path, struct arena *arena)
{
	const struct path_rules *const rules = gating->setup->rules;
	const struct span expected = expected_path(gating, path, arena);

	return expected.size ? !path_rules_keep(rules, expected)
			     : path_rules_exclude(rules, path_resolve(arena, SPAN("/"), path));
}

static void report_gap(const struct changed_file *changed, problem_list *problems)
{
	const struct diff_file *const file = changed->file;
	const bool is_source =
		changed->has_data || (source_role_of(file->path) && !changed->is_excluded);

	if (file->gap == GAP_BINARY && is_source)
		problems_add(
			problems, PROBLEM_DIFF, file->path.data, 0,
			"the diff takes this source for a binary file; make it with --text, or use --since");
	else if (file->gap == GAP_SERIES && is_source)
		problems_add(
			problems, PROBLEM_DIFF, file->path.data, 0,
			"the diff has several patches of this source, which are not in the order of their "
			"commits; give one diff of them all, or use --since");
	else if (file->gap == GAP_SUBMODULE)
		problems_add(
			problems, changed->holds_sources ? PROBLEM_DIFF : PROBLEM_NOT_IN_DIFF,
			file->path.data, 0,
			"the changes within this submodule are unknown; --since finds them if it is "
			"checked out, with its history back to the old commit");
}

static void report_gaps(struct gating *gating, problem_list *problems)
{
	struct changes *const changes = &gating->changes;
	struct arena scratch = { 0 };
	const char *first = NULL;
	size_t count = 0;

	for (struct changed_file *changed = changes->files;
	     changed != changes->files + changes->count; changed++) {
		if (changed->file->is_deleted)
			continue;
		arena_reset(&scratch);
		changed->is_excluded = !changed->has_data && source_role_of(changed->file->path) &&
				       is_excluded(gating, changed->file->path, &scratch);
		report_gap(changed, problems);
	}
	for (size_t i = 0; i < gating->untracked.count; i++) {
		arena_reset(&scratch);
		if (!is_excluded(gating, span_of(gating->untracked.items[i]), &scratch) &&
		    count++ == 0)
			first = gating->untracked.items[i];
	}
	if (count == 1)
		problems_add(
			problems, PROBLEM_NOT_IN_DIFF, first, 0,
			"--since leaves out this source, which is untracked; 'git add -N' brings it in");
	else if (count > 1)
		problems_add(
			problems, PROBLEM_NOT_IN_DIFF, first, 0,
			"--since leaves out this and %zu more untracked source%s; 'git add -N' brings them in",
			count - 1, plural(count - 1));
	arena_free(&scratch);
}

static void offer_path(void *changes, struct span path, uint32_t sides)
{
	changes_offer(changes, path, sides & 1U << SIDE_MAIN, sides & 1U << SIDE_OTHER);
}

static bool move_key(void *changes, struct source_key *key, struct arena *arena)
{
	return changes_move(changes, key, arena);
}

bool gating_match(struct gating *gating, struct pipeline *pipeline, problem_list *problems,
		  struct error *error)
{
	struct changes *const changes = &gating->changes;
	const size_t earlier_problems = problems->count;

	if (!changes->diff && !changes->has_baseline)
		return true;
	pool_renew_workers(pipeline_pool(pipeline)); /* the next ones will see the result */
	if (!pipeline_list_sides(pipeline, offer_path, changes, error))
		return false;
	changes_resolve(changes, problems);
	report_gaps(gating, problems);
	for (size_t i = earlier_problems; i < problems->count; i++)
		if (problem_loses_data(problems->items[i].kind))
			return false;
	return !changes->moves_paths || changes->is_upcoming ||
	       pipeline_edit_keys(pipeline, &(struct key_editor){ move_key, changes }, error);
}

/* Moves the lists of added lines to the changed file. Its path may excuse it from having data. */
static void keep_lists(struct gating *gating, struct changed_file *changed, struct delta *delta)
{
	if (tally_allows_no_data(&gating->tally, changed->file->path)) {
		delta->figures.stale_lines = delta->lists[DELTA_STALE].count = 0;
		changed->lacks_data = false;
	}
	changed->unmeasured_lines = delta->figures.accounts[ACCOUNT_UNMEASURED];
	for (size_t list = 0; list < DELTA_LOST; list++) {
		vector_free(&changed->lists[list]);
		changed->lists[list] = delta->lists[list];
		delta->lists[list] = (line_set){ 0 };
	}
}

/* A changed C or C++ file with no data is accounted for here, as no worker sees it. */
static bool add_file_without_data(struct gating *gating, struct changed_file *changed,
				  struct arena *arena, struct error *error)
{
	const struct setup *const setup = gating->setup;
	const struct span path = changed->file->path;
	struct buffer bytes = { 0 };
	struct source_file file = { .path = path_resolve(arena, setup->checkout, path),
				    .rules = setup->rules,
				    .arena = arena,
				    .bytes = &bytes };
	struct exclusions exclusions = { &setup->filters, &file,
					 .heeds_markers = !setup->settings->no_markers };
	struct inspection inspection = { .changes = &gating->changes,
					 .finisher = &setup->finisher,
					 .exclusions = &exclusions };
	const bool ok = inspection_of_file(&inspection, changed, error);
	const struct span expected = expected_path(gating, path, arena);

	changed->lacks_data = !changed->is_excluded &&
			      (inspection.needs_data || source_role_of(path) == ROLE_HEADER);
	keep_lists(gating, changed, &inspection.result.delta);
	tally_add(&gating->tally, expected.size ? expected : path,
		  &(struct figures){ .delta = inspection.result.delta.figures });
	inspection_free(&inspection);
	buffer_free(&bytes);
	return ok;
}

static bool add_up(struct gating *gating, struct pipeline *pipeline, struct error *error)
{
	const struct changes *const changes = &gating->changes;
	struct index_walk walk = pipeline_walk(pipeline, error);
	struct delta delta = { 0 };
	struct arena scratch = { 0 };

	for (const struct index_entry *entry; (entry = index_next(&walk)); arena_reset(&scratch)) {
		struct changed_file *const changed = changes_find(changes, entry->path);
		const bool is_new = changed && changed->file->old_path.size == 0;

		delta_decode(part_of(entry, GATE_PART).note, &delta);
		if (changed && changed->has_data)
			keep_lists(gating, changed, &delta);
		tally_add(&gating->tally, entry->path,
			  &(struct figures){ .now = entry->totals,
					     .delta = delta.figures,
					     .old_sources = is_new ? 0 : entry->totals.sources,
					     .compared_sources = entry->totals.sources *
								 delta.figures.before.sources });
		if (changes->has_baseline)
			digest_add(&gating->digest, changes_name(changes, entry->path, &scratch),
				   &entry->totals, &delta);
	}

	bool ok = index_close(&walk);

	for (size_t i = 0; ok && i < changes->count; i++, arena_reset(&scratch)) {
		struct changed_file *const changed = &changes->files[i];

		if (!changed->has_data && changed->file->patch && !changed->file->is_deleted &&
		    source_role_of(changed->file->path))
			ok = add_file_without_data(gating, changed, &scratch, error);
	}
	delta_free(&delta);
	arena_free(&scratch);
	return ok;
}

bool gating_judge(struct gating *gating, struct results *results, bool lost_data,
		  struct error *error)
{
	if (!gating->setup || gating->changes.is_upcoming)
		return true;
	if (!add_up(gating, results->pipeline, error))
		return false;
	tally_close(&gating->tally);
	digest_close(&gating->digest);
	results->tally = &gating->tally;
	results->changes = gating->changes.diff ? &gating->changes : NULL;
	results->digest = gating->changes.has_baseline ? &gating->digest : NULL;
	if (gating->wish == VERDICT_UNWANTED)
		return true;
	verdict_reach(&gating->verdict,
		      &(struct evidence){ results->tally, results->changes, results->digest,
					  gating->wish == VERDICT_REQUIRED, lost_data });
	if (verdict_count(&gating->verdict, OUTCOME_SKIPPED) < gating->verdict.rulings.count)
		results->verdict = &gating->verdict;
	return true;
}

void gating_free(struct gating *gating)
{
	if (!gating->setup)
		return;
	verdict_free(&gating->verdict);
	digest_free(&gating->digest);
	tally_free(&gating->tally);
	changes_free(&gating->changes);
	diff_free(&gating->diff);
	vector_free(&gating->untracked);
	arena_free(&gating->arena);
}
