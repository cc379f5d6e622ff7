/* What the settings may not ask for, and what they ask for in vain. */
#include <fcntl.h>
#include <unistd.h>

#include "cli/plan.h"
#include "cxx/demangle.h"
#include "filter/revisions.h"

static bool check_inputs(const struct command *command, const struct settings *settings,
			 struct error *error)
{
	static const char *const wanted[] = {
		[0] = "a directory that holds .gcda files",
		[TAKES_BUILDS] = "a directory that holds .gcda files",
		[TAKES_TRACEFILES] = "a tracefile, or - for standard input",
		[TAKES_BUILDS | TAKES_TRACEFILES] =
			"a tracefile or a build directory, or - for standard input",
	};

	if (settings->operands.count == 0)
		return fail_as(error, ERROR_USAGE, "name %s", wanted[command->takes]);
	if (settings->intersect.count > 0 && settings->subtract.count > 0)
		return fail_as(
			error, ERROR_USAGE,
			"--intersect and --subtract cannot be combined; run one after the other");
	if (settings->diff && settings->since)
		return fail_as(error, ERROR_USAGE, "give either --diff or --%s",
			       command->asks_about_tests ? "affected-since" : "since");
	if (settings->diff && strcmp(settings->diff, "-") == 0 &&
	    (string_list_has(&settings->operands, "-") ||
	     string_list_has(&settings->baseline, "-")))
		return fail_as(error, ERROR_USAGE,
			       "the diff and a tracefile cannot both come from standard input");
	return true;
}

static bool check_libraries(const struct settings *settings, struct error *error)
{
	if (settings->demangle && !demangler_is_there())
		return fail_as(
			error, ERROR_USAGE,
			"--demangle-cpp needs libstdc++, and this covfold was built without it");
	if (settings->checksums && !settings->no_checksums && !revisions_can_checksum())
		return fail_as(error, ERROR_USAGE,
			       "--checksum needs libmd, and this covfold was built without it");
	return true;
}

static bool check_output(const struct planner *planner)
{
	const struct settings *const settings = planner->settings;
	const struct report_format *const format = planner->command->output;
	const struct output *const output = planner->outputs->main;

	if (format && format->needs & NEEDS_DIRECTORY && !output &&
	    !settings->conventions.html_is_optional)
		return fail_as(planner->error, ERROR_USAGE,
			       "name a directory with -o DIR, or one file with -o FILE.html");
	if (format == &tracefile_format && output && output->descriptor == STDOUT_FILENO &&
	    !settings->output && isatty(STDOUT_FILENO))
		return fail_as(
			planner->error, ERROR_USAGE,
			"name the tracefile with -o FILE, or ask for it on the terminal with -o -");
	if (planner->command->takes == TAKES_BUILDS && settings->conditions &&
	    !settings->no_conditions && settings->dialect != UNCHOSEN &&
	    settings->dialect != DIALECT_FULL)
		return fail_as(
			planner->error, ERROR_USAGE,
			"--mcdc-coverage needs --dialect full: the %s dialect has no MC/DC records",
			dialect_names[settings->dialect]);
	return true;
}

bool check_settings(const struct planner *planner)
{
	const struct settings *const settings = planner->settings;

	if (settings->foreign_config)
		problems_add(planner->problems, PROBLEM_FOREIGN_CONFIG, settings->foreign_config, 0,
			     "its owner is not you, root or the owner of the checkout");
	return check_inputs(planner->command, settings, planner->error) &&
	       check_libraries(settings, planner->error) && check_output(planner);
}

static const char *without_filter(const struct plan *plan, enum filter_kind kind, const char *why)
{
	return filters_have(&plan->filters, kind) ? NULL : why;
}

/* To follow "has no effect"; NULL if an option with this use has one. */
static const char *why_idle(const struct planner *planner, const struct inputs *inputs,
			    enum option_use use)
{
	const struct plan *const plan = planner->plan;
	const struct comparands *const comparands = &plan->comparands;
	const bool has_builds = inputs_have_builds(inputs);

	if (use >= USE_FILTERS && plan->needs & NEEDS_UNFILTERED && use != USE_TESTS_SUM)
		return "on which tests a change needs";
	switch (use) {
	case USE_ALWAYS:
	case USE_FILTERS:
		break;
	case USE_BUILD:
		return has_builds ? NULL : "on a tracefile; give it to the capture";
	case USE_TRACEFILE:
		return inputs->operands.tracefiles.count > 0 ? NULL : "on a build";
	case USE_MARKERS:
		if (has_builds || comparands->diff || comparands->since ||
		    comparands->has_baseline || filters_have(&plan->filters, FILTER_BRANCH_REGION))
			break;
		return without_filter(plan, FILTER_REGION,
				      "on a tracefile, as nothing looks for markers");
	case USE_REGION_FILTER:
		return without_filter(plan, FILTER_REGION, "as nothing looks for markers");
	case USE_BRANCH_FILTER:
		return without_filter(plan, FILTER_BRANCH, "without --filter branch");
	case USE_BLANK_FILTER:
		return without_filter(plan, FILTER_BLANK, "without --filter blank");
	case USE_TRIVIAL_FILTER:
		return without_filter(plan, FILTER_TRIVIAL, "without --filter trivial");
	case USE_TESTS_SUM:
		return planner->command->asks_about_tests ? "on a question about tests" : NULL;
	}
	return NULL;
}

static bool has_report(const struct planner *planner, const struct report_format *format)
{
	const report_list *const reports = &planner->plan->reports;

	for (size_t i = 0; i < reports->count; i++)
		if (reports->items[i].options == settings_of_report(planner->settings, format))
			return true;
	return false;
}

void check_for_idle_options(const struct planner *planner, const struct inputs *inputs)
{
	const given_list *const given = &planner->settings->given;
	const string_list *const directories = &planner->settings->places.source_directories;
	struct file_identity identity;

	for (size_t i = 0; i < given->count; i++) {
		const struct option_spec *const spec = given->items[i].spec;
		const char *const why = why_idle(planner, inputs, spec->use);

		if (given->items[i].origin != FROM_FLAG)
			continue;
		if (why)
			problems_add(planner->problems, PROBLEM_IGNORED_SETTING, "", 0,
				     "--%s has no effect %s", spec->name, why);
		if (spec->report && !has_report(planner, spec->report))
			problems_add(planner->problems, PROBLEM_IGNORED_SETTING, "", 0,
				     "--%s has no effect, as no %s report is written", spec->name,
				     spec->report->name);
	}
	for (size_t i = 0; i < directories->count; i++)
		if (file_identify(AT_FDCWD, directories->items[i], &identity) != FILE_DIRECTORY)
			problems_add(
				planner->problems, PROBLEM_UNUSED, "", 0,
				"--source-directory '%s' is unused: there is no such directory",
				directories->items[i]);
}
