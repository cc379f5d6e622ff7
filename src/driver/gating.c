#include "driver/gating.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/path.h"
#include "gate/git.h"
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
	override(&rules.changed_lines, settings->fail_under_changed);
	override(&rules.max_drop, settings->max_drop);
	return rules;
}

static bool read_diff_file(const char *path, struct buffer *text, problem_list *problems)
{
	const int fd =
		strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	const bool ok = fd >= 0 && file_read_some(fd, text, SIZE_MAX);

	if (!ok)
		problems_add(problems, PROBLEM_DIFF, path, 0, "%s", strerror(errno));
	if (fd >= 0)
		close(fd);
	return ok;
}

bool gating_open(struct gating *gating, const struct setup *setup, problem_list *problems,
		 struct error *error)
{
	const struct settings *const settings = setup->settings;
	const bool from_input = settings->diff && strcmp(settings->diff, "-") == 0;
	const char *const name = from_input ? "standard input" : settings->diff;
	struct buffer text = { 0 };

	gating->setup = setup;
	gating->rules = rules_of(settings);
	gating->tally = tally_start(&gating->rules);
	gating->has_diff = settings->diff || settings->since;
	if (settings->diff && settings->since)
		return fail_as(error, ERROR_USAGE, "give either --diff or --since");
	if (from_input && (string_list_has(&settings->operands, "-") ||
			   string_list_has(&settings->baseline, "-")))
		return fail_as(error, ERROR_USAGE,
			       "the diff and a tracefile cannot both come from standard input");

	const bool ok =
		!gating->has_diff ||
		((settings->diff ? read_diff_file(settings->diff, &text, problems)
				 : git_diff_since(settings->since, &text, error)) &&
		 diff_parse(&gating->diff, buffer_span(&text), name ? name : "git diff", problems));

	buffer_free(&text);
	changes_open(&gating->changes, &gating->diff, setup->checkout, setup->root);
	return ok;
}

/* A note is empty, or the totals in the baseline and then what changes_note() adds. */
void gating_add_source(const struct gating *gating, const struct source_view *view,
		       struct buffer *note)
{
	if (!gating->setup)
		return;

	const bool changed =
		view->totals.sources > 0 && changes_may_touch(&gating->changes, view->path);
	const struct totals before =
		view->baseline ? group_totals(view->tests, view->baseline) : (struct totals){ 0 };

	if (view->baseline || changed)
		buffer_add_object(note, before);
	if (changed)
		changes_note(&gating->changes, view->sum, view->arena, note);
}

/* Unless it is known where the tracefile would have the file, no --include can be held against it:
 * a diff whose paths match nothing would pass. */
static bool is_excluded(void *context, struct span path)
{
	struct gating *const gating = context;
	const struct setup *const setup = gating->setup;
	const struct span prefix = gating->changes.prefix;
	const struct span local = path_resolve(&gating->arena, setup->checkout, path);

	if (prefix.size > 0)
		return !path_rules_keep(setup->rules, path_resolve(&gating->arena, prefix, path));
	if (gating->changes.has_local_sources)
		return !path_rules_keep(setup->rules, local);
	return path_rules_exclude(setup->rules, path_resolve(&gating->arena, SPAN("/"), path));
}

bool gating_judge(struct gating *gating, struct results *results, problem_list *problems,
		  struct error *error)
{
	const size_t earlier_problems = problems->count;
	struct index_walk walk = pipeline_walk(results->pipeline, error);

	for (const struct index_entry *entry; (entry = index_next(&walk));) {
		struct cursor note = cursor_over(part_of(entry, GATE_PART).note);
		struct figures figures = { .now = entry->totals };

		cursor_copy_object(&note, figures.before);
		tally_add(&gating->tally, entry->path, &figures);
		if (entry->totals.sources > 0)
			changes_add(&gating->changes, entry->path, cursor_take(&note, note.left));
	}
	if (!index_close(&walk))
		return false;
	tally_close(&gating->tally);
	changes_resolve(&gating->changes, problems);
	if (problems->count > earlier_problems)
		return false;

	results->changes = gating->has_diff ? &gating->changes : NULL;
	results->verdict = &gating->verdict;
	verdict_reach(&gating->verdict,
		      &(struct evidence){ &gating->tally, results->changes,
					  gating->setup->settings->baseline.count > 0, is_excluded,
					  gating });
	return true;
}

void gating_free(struct gating *gating)
{
	if (!gating->setup)
		return;
	verdict_free(&gating->verdict);
	tally_free(&gating->tally);
	changes_free(&gating->changes);
	diff_free(&gating->diff);
	arena_free(&gating->arena);
}
