/* The part of the verdict that is about single lines: those that the diff adds, and those that lost
 * or gained coverage. */
#include <inttypes.h>

#include "gate/ruling.h"
#include "path/role.h"

#define NO_DIFF "no --diff or --since was given"

const struct listing_name listing_names[LISTINGS] = {
	[DELTA_MISSED] = { "missed_changed_lines", "Changed lines that no test ran" },
	[DELTA_MISSED_BRANCHES] = { "missed_changed_branches",
				    "Changed lines with a branch that no test took" },
	[DELTA_UNMEASURED] = { "unmeasured_changed_lines",
			       "Changed lines that are unmeasured: code that the data has no record of" },
	[DELTA_STALE] = { "stale_changed_lines",
			  "Changed lines that every build has records of, so the data is stale or incomplete" },
	[DELTA_LOST + KIND_LINES] = { "lost_lines", "Lines that lost coverage" },
	[DELTA_LOST + KIND_FUNCTIONS] = { "lost_functions", "Functions that are no longer called" },
	[DELTA_LOST +
		KIND_BRANCHES] = { "lost_branches", "Lines with a branch that is no longer taken" },
	[DELTA_GAINED + KIND_LINES] = { "gained_lines", "Lines that gained coverage" },
	[DELTA_GAINED + KIND_FUNCTIONS] = { "gained_functions", "Functions that are now called" },
	[DELTA_GAINED +
		KIND_BRANCHES] = { "gained_branches", "Lines with a branch that is now taken" },
	[LISTING_FILES] = { "files_against_baseline",
			    "Files whose lines differ from the baseline" },
	[LISTING_HEADERS] = { "changed_headers_without_data", "Changed headers with no data" },
};

static void list_lines(struct verdict *verdict, size_t listing, const char *path,
		       struct line_range lines)
{
	*vector_push(&verdict->listings[listing].items) =
		lines.last > lines.first ? verdict_text(verdict, "%s:%" PRIu32 "-%" PRIu32, path,
							lines.first, lines.last)
					 : verdict_text(verdict, "%s:%" PRIu32, path, lines.first);
}

static const char *difference_text(struct verdict *verdict, const struct file_difference *file)
{
	const char *const change =
		verdict_text(verdict, "%s: %s, was %s", file->path,
			     file->now.found ? figure_text(verdict, file->now) : "no data",
			     file->before.found ? figure_text(verdict, file->before) : "no data");

	if (file->lost == 0 && file->gained == 0)
		return change;
	return verdict_text(verdict, "%s; %" PRIu64 " lost, %" PRIu64 " gained", change, file->lost,
			    file->gained);
}

void list_differences(struct verdict *verdict, const struct evidence *evidence)
{
	const struct digest *const digest = evidence->digest;

	for (size_t list = DELTA_LOST; list < DELTA_LISTS; list++) {
		for (size_t i = 0; i < digest->lists[list].count; i++)
			list_lines(verdict, list, digest->lists[list].items[i].path,
				   digest->lists[list].items[i].lines);
		verdict->listings[list].more = digest->list_sizes[list] - digest->lists[list].count;
	}
	for (size_t i = 0; i < digest->files.count; i++)
		*vector_push(&verdict->listings[LISTING_FILES].items) =
			difference_text(verdict, &digest->files.items[i]);
	verdict->listings[LISTING_FILES].more = digest->file_count - digest->files.count;
}

static const char *stale_text(struct verdict *verdict, uint64_t count)
{
	return verdict_text(verdict,
			    "no data on %" PRIu64
			    " changed %s; rebuild and rerun, or set allow-no-data",
			    count, kind_noun(KIND_LINES, count));
}

static void judge_line_rate(struct verdict *verdict, const char *scope,
			    const struct changed_limits *limits,
			    const struct delta_figures *figures)
{
	const struct ratio lines = delta_added_lines(figures);
	const uint64_t unmeasured = figures->accounts[ACCOUNT_UNMEASURED];
	struct ruling *const ruling =
		add_rate(verdict, scope, KIND_LINES, lines,
			 percent_text(verdict, "at least ", limits->lines, "%"));

	ruling->listing = &verdict->listings[DELTA_MISSED];
	if (figures->stale_lines > 0) {
		decide(ruling, OUTCOME_FAILED, stale_text(verdict, figures->stale_lines));
		ruling->listing = &verdict->listings[DELTA_STALE];
		return;
	}
	if (lines.found == 0)
		decide(ruling, OUTCOME_PASSED, unmeasured ? "" : "no line of code changed");
	else if (lines.found < limits->min_lines)
		decide(ruling, OUTCOME_PASSED,
		       verdict_text(verdict, "fewer than %" PRIu64 " lines of code changed",
				    limits->min_lines));
	else
		fall_short(verdict, ruling, percent_shortfall(lines, limits->lines), KIND_LINES);
	if (unmeasured > 0)
		ruling->remark =
			verdict_text(verdict, "%s%s%" PRIu64 " changed %s unmeasured",
				     ruling->remark, *ruling->remark ? "; " : "", unmeasured,
				     unmeasured == 1 ? "line is" : "lines are");
}

static void judge_branch_rate(struct verdict *verdict, const struct evidence *evidence,
			      const char *scope, const struct changed_limits *limits,
			      const struct delta_figures *figures)
{
	const struct ratio branches = figures->added_branches;
	struct ruling *const ruling =
		add_rate(verdict, scope, KIND_BRANCHES, branches,
			 percent_text(verdict, "at least ", limits->branches, "%"));

	ruling->listing = &verdict->listings[DELTA_MISSED_BRANCHES];
	if (evidence->tally->all.now.branches.found == 0)
		return;
	if (branches.found == 0)
		decide(ruling, OUTCOME_PASSED, "no branch changed");
	else if (delta_added_lines(figures).found < limits->min_lines)
		decide(ruling, OUTCOME_PASSED,
		       verdict_text(verdict, "fewer than %" PRIu64 " lines of code changed",
				    limits->min_lines));
	else
		fall_short(verdict, ruling, percent_shortfall(branches, limits->branches),
			   KIND_BRANCHES);
}

static void judge_limits(struct verdict *verdict, const struct evidence *evidence,
			 const char *scope, const struct changed_limits *limits,
			 const struct delta_figures *figures)
{
	const size_t first = verdict->rulings.count;

	if (limits->lines.is_set)
		judge_line_rate(verdict, scope, limits, figures);
	if (limits->branches.is_set)
		judge_branch_rate(verdict, evidence, scope, limits, figures);
	if (limits->max_missed.is_set) {
		struct ruling *const ruling =
			add_count(verdict, scope, "missed lines", figures->accounts[ACCOUNT_MISSED],
				  limits->max_missed.count);

		ruling->ratio = delta_added_lines(figures);
		ruling->listing = &verdict->listings[DELTA_MISSED];
		fall_short(verdict, ruling, ruling->shortfall, KIND_LINES);
	}
	if (limits->max_unmeasured.is_set)
		add_count(verdict, scope, "unmeasured lines", figures->accounts[ACCOUNT_UNMEASURED],
			  limits->max_unmeasured.count)
			->listing = &verdict->listings[DELTA_UNMEASURED];
	for (size_t i = first; !evidence->changes && i < verdict->rulings.count; i++) {
		verdict->rulings.items[i].figure = "-";
		decide(&verdict->rulings.items[i], OUTCOME_SKIPPED, NO_DIFF);
	}
}

void judge_component_changes(struct verdict *verdict, const struct evidence *evidence,
			     size_t component)
{
	const struct component *const rules = &evidence->tally->rules->components.items[component];

	judge_limits(verdict, evidence, verdict_text(verdict, "component %s changed", rules->name),
		     &rules->changed, &evidence->tally->components[component].delta);
}

/* Fills the lists of changed lines, and returns the translation units that should have data. */
static string_list list_changes(struct verdict *verdict, const struct changes *changes)
{
	string_list units = { 0 };

	for (const struct changed_file *changed = changes->files;
	     changed < changes->files + changes->count; changed++) {
		const struct span path = changed->file->path;

		for (size_t list = 0; list < DELTA_LOST; list++)
			for (size_t i = 0; i < changed->lists[list].count; i++)
				list_lines(verdict, list, path.data, changed->lists[list].items[i]);
		if (changed->lacks_data)
			*vector_push(source_role_of(path) == ROLE_UNIT
					     ? &units
					     : &verdict->listings[LISTING_HEADERS].items) =
				path.data;
	}
	return units;
}

void judge_changes(struct verdict *verdict, const struct evidence *evidence)
{
	const struct changed_limits *const limits = &evidence->tally->rules->changed;
	const struct delta_figures *const figures = &evidence->tally->all.delta;
	const string_list units =
		evidence->changes ? list_changes(verdict, evidence->changes) : (string_list){ 0 };

	judge_limits(verdict, evidence, "changed", limits, figures);
	if (figures->stale_lines > 0 && !limits->lines.is_set) {
		struct ruling *const ruling = add_count(verdict, "changed", "lines with no data",
							figures->stale_lines, 0);

		ruling->remark = stale_text(verdict, figures->stale_lines);
		ruling->listing = &verdict->listings[DELTA_STALE];
	}
	if (units.count > 0) {
		struct ruling *const ruling =
			add_count(verdict, "changed", "files with no data", units.count, 0);

		ruling->remark = "capture with --all, exclude them, or set allow-no-data";
		ruling->shortfall = 0;
		ruling->details = units;
	}
}
