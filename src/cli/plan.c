#include "cli/plan.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/path.h"
#include "cli/arguments.h"
#include "system/machine.h"
#include "ui/progress_bar.h"
#include "ui/spelling.h"

static struct report_terms terms_of(const struct planner *planner)
{
	const struct settings *const settings = planner->settings;
	const bool has_diff = settings->diff || settings->since;

	return (struct report_terms){
		.judges = planner->command->judges,
		.has_diff = has_diff,
		.has_baseline = planner->plan->baseline.count > 0,
		.diff_is_upcoming = has_diff && planner->command->asks_about_tests,
		.given = &settings->given,
		.working_directory = planner->plan->places.working_directory,
		.arena = &planner->plan->arena,
		.problems = planner->problems,
	};
}

static bool names_one_page(const struct settings *settings, const char *path)
{
	struct file_identity identity;

	return span_compare_ignoring_case(path_extension(span_of(path)), SPAN("html")) == 0 &&
	       !settings->conventions.html_is_directory &&
	       file_identify(AT_FDCWD, path, &identity) != FILE_DIRECTORY;
}

/* With no `output`, it is kept for the caller to print. */
static struct report *add_report(const struct planner *planner, const struct report_format *format,
				 struct output *output)
{
	struct report *const report = vector_push(&planner->plan->reports);
	const int fd = output                                  ? output->descriptor
		       : outputs_take_stdout(planner->outputs) ? STDERR_FILENO
							       : STDOUT_FILENO;

	if (output && output->target && format->needs & NEEDS_DIRECTORY) {
		output->is_directory = !names_one_page(planner->settings, output->name);
		output->marks = format->marks;
	}
	*report = (struct report){
		format,
		settings_of_report(planner->settings, format),
		output,
		.shows_verdict = planner->command->judges || format->needs & USES_VERDICT,
		.shows_unused = format->needs & NEEDS_UNUSED &&
				!planner->settings->conventions.hides_unused &&
				(output || !planner->command->output),
		.is_on_terminal = fd >= 0 && terminal_takes_colour(fd),
		.is_verbose = planner->settings->verbose > 0,
	};
	return report;
}

/* A config file may list reports that only some commands can make. */
static bool add_requested_reports(const struct planner *planner)
{
	const string_list *const requests = &planner->settings->reports;
	const struct report_terms terms = terms_of(planner);
	struct error cause;

	for (size_t i = 0; i < requests->count; i++) {
		const char *path;
		const struct report_format *const format =
			value_as_report(requests->items[i], &path, &cause);

		if (report_is_possible(format, &terms, &cause)) {
			add_report(planner, format,
				   outputs_add(planner->outputs, path, OUTPUT_RESULT));
		} else if (settings_origin(planner->settings, "report") == FROM_FLAG) {
			*planner->error = cause;
			return false;
		}
	}
	return true;
}

/* Without -o, a command's own output goes to standard output. With --report and no -o, only the
 * reports are written. */
static const char *main_path(const struct planner *planner)
{
	const struct command *const command = planner->command;
	const struct settings *const settings = planner->settings;

	if (planner->only)
		return arena_printf(&planner->plan->arena, "%s.info", planner->only->path);
	if (settings->output || (command->output ? command->output->needs & NEEDS_DIRECTORY
						 : !option_find(command->bit, SPAN("output-file"))))
		return settings->output;
	return settings_origin(settings, "report") == FROM_FLAG ||
			       settings->conventions.output_per_input
		       ? NULL
		       : "-";
}

/* Under a command that has no other output, -q leaves the closing report alone. */
static bool hides_totals(const struct command *command, const struct settings *settings)
{
	const uint32_t level = settings->conventions.quiet_for_totals;

	return level > 0 ? settings->quiet >= level : settings->quiet > 0 && command->output;
}

static bool find_places(struct plan *plan, struct error *error)
{
	struct places *const places = &plan->places;

	places->working_directory = file_working_directory(&plan->arena);
	if (places->working_directory.size == 0)
		return fail_system(error, "cannot find the working directory");
	places->checkout = file_find_above(places->working_directory, ".git", &plan->arena);
	if (places->checkout.size == 0)
		places->checkout = places->working_directory;
	return true;
}

/* The limits of the total are not those of one component. */
static bool choose_rules(const struct planner *planner)
{
	const char *const name = planner->settings->component;
	struct gate_rules *const rules = &planner->plan->gate;

	*rules = planner->settings->gate;
	if (!name)
		return true;

	struct spelling spelling = { .typed = span_of(name) };

	for (; rules->components.count > 0 && strcmp(rules->components.items->name, name) != 0;
	     rules->components.count--)
		spelling_offer(&spelling, rules->components.items++->name);
	if (rules->components.count == 0)
		return spelling_fail(&spelling, "component", "", planner->error);
	rules->components.count = 1;
	memset(rules->total, 0, sizeof(rules->total));
	rules->max_unused.is_set = false;
	planner->plan->is_of_component = true;
	return true;
}

/* A baseline narrows what `show` prints, so a config file's history gives none for a mere look. */
static bool open_history(const struct planner *planner)
{
	const struct settings *const settings = planner->settings;
	struct plan *const plan = planner->plan;
	const bool is_look = planner->command->output == &show_format &&
			     !planner->command->judges && !terms_of(planner).has_diff &&
			     settings_origin(settings, "history") != FROM_FLAG;

	plan->baseline = settings->baseline;
	if (settings->records && (!settings->history || settings->component))
		return fail_as(planner->error, ERROR_USAGE, "--record %s",
			       settings->history
				       ? "keeps all the sources, and cannot go with --component"
				       : "needs --history DIR");
	if (!settings->history)
		return true;
	plan->history =
		(struct history){ settings->history, settings->since,
				  settings->baseline.count == 0 && !is_look, settings->records,
				  .most_captures = settings->most_captures ? settings->most_captures
									   : USUAL_CAPTURES };
	if (!history_open(&plan->history, plan->places.checkout, &plan->gate, planner->problems,
			  planner->error))
		return false;
	if (plan->history.baseline)
		plan->baseline = (string_list){ &plan->history.baseline, 1, 1 };
	return true;
}

/* Where GitHub's or GitLab's pipeline can see the files of its commit; or NULL. */
static const char *forge_of_environment(struct arena *arena)
{
	if (getenv("GITHUB_SERVER_URL") && getenv("GITHUB_REPOSITORY") && getenv("GITHUB_SHA"))
		return arena_printf(arena, "%s/%s/blob/%s", getenv("GITHUB_SERVER_URL"),
				    getenv("GITHUB_REPOSITORY"), getenv("GITHUB_SHA"));
	if (getenv("CI_PROJECT_URL") && getenv("CI_COMMIT_SHA"))
		return arena_printf(arena, "%s/-/blob/%s", getenv("CI_PROJECT_URL"),
				    getenv("CI_COMMIT_SHA"));
	return NULL;
}

bool plan_open(const struct planner *planner)
{
	const struct command *const command = planner->command;
	const struct settings *const settings = planner->settings;
	const struct tolerance tolerance = { settings->ignored_classes, settings->strict,
					     settings->quiet > 1,
					     settings->conventions.as_lcov_1x };
	struct outputs *const outputs = planner->outputs;

	if (!severities_init(&planner->plan->severities, &tolerance, planner->error) ||
	    !find_places(planner->plan, planner->error) || !choose_rules(planner) ||
	    !open_history(planner) || !add_requested_reports(planner))
		return false;
	outputs->main = outputs_add(outputs, main_path(planner), OUTPUT_RESULT);
	if (outputs->main && command->output)
		add_report(planner, command->output, outputs->main);
	if (planner->only)
		return true;
	if (planner->plan->history.capture)
		add_report(planner, &record_format,
			   outputs->record = outputs_add(outputs, planner->plan->history.capture,
							 OUTPUT_RECORD));
	outputs->profile = outputs_add(outputs, settings->profile, OUTPUT_PROFILE);
	outputs->log = outputs_add(outputs, settings->message_log, OUTPUT_LOG);
	if (command->closing)
		add_report(planner, command->closing, NULL)->is_quiet =
			hides_totals(command, settings);
	return outputs_check(outputs, planner->error);
}

const char *choose_temporary_directory(const struct settings *settings, bool is_confined)
{
	const char *const from_environment = getenv("TMPDIR");

	if (settings->temporary_directory)
		return settings->temporary_directory;
	if (from_environment && *from_environment)
		return from_environment;
	if (is_confined && file_system_is_memory("/tmp") && access("/var/tmp", W_OK | X_OK) == 0 &&
	    !file_system_is_memory("/var/tmp"))
		return "/var/tmp";
	return "/tmp";
}

static bool choose_resources(const struct settings *settings, struct plan *plan,
			     struct error *error)
{
	struct pool_options *const options = &plan->pool;
	const struct machine machine = machine_probe("");
	const bool given = settings->memory > 0;
	struct budget *const budget = &options->budget;

	plan->cache_size = machine.memory / 2;
	options->workers = settings->workers
				   ? settings->workers
				   : (uint32_t)smaller_of(machine.processors, MOST_WORKERS);
	options->temporary_directory =
		choose_temporary_directory(settings, given || machine.confined);
	*budget = (struct budget){
		.total = given ? settings->memory : machine.memory,
		.origin = given ? "--memory" : machine.limited_by,
		.per_process = machine.per_process,
		.spools_in_memory = file_system_is_memory(options->temporary_directory),
		.preferred = given ? UINT64_MAX : machine.soft_memory,
	};

	const uint64_t smallest = budget->spools_in_memory ? 2 * SMALLEST_BUDGET : SMALLEST_BUDGET;

	if (given && budget->total < smallest)
		return fail_as(error, ERROR_USAGE,
			       "--memory %" PRIu64
			       " is too small: any run needs a budget of %" PRIu64 " MB%s",
			       budget->total / MIB, smallest / MIB,
			       budget->spools_in_memory
				       ? " when its temporary files are held in memory"
				       : "");
	budget->total = larger_of(budget->total, smallest);
	return true;
}

static bool check_reports(const struct planner *planner)
{
	struct plan *const plan = planner->plan;
	struct report_terms terms = terms_of(planner);

	terms.forge_url = forge_of_environment(&plan->arena);
	for (size_t i = 0; i < plan->reports.count; i++) {
		struct report *const report = &plan->reports.items[i];

		terms.is_own = report->output == planner->outputs->main;
		if (report->format->check)
			report->format = report->format->check(
				settings_of_report(planner->settings, report->format), &terms,
				planner->error);
		if (!report->format)
			return false;
		plan->needs |= report->format->needs & ~(report->shows_unused ? 0U : NEEDS_UNUSED);
	}
	return true;
}

static enum set_operation operation_of(const struct settings *settings)
{
	if (settings->intersect.count > 0)
		return SET_INTERSECT;
	return settings->subtract.count > 0 ? SET_SUBTRACT : SET_UNION;
}

static void override(struct percent *limit, struct percent given)
{
	if (given.is_set)
		*limit = given;
}

static void plan_gate(const struct planner *planner)
{
	const struct settings *const settings = planner->settings;
	struct plan *const plan = planner->plan;

	plan->judges = planner->command->judges;
	plan->needs_rules = plan->judges && !planner->command->drive && !settings->records;
	plan->has_rules = plan->judges || settings->records || plan->needs & USES_VERDICT;
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct percent limit = settings->fail_under[kind];

		if (settings->conventions.zero_threshold_is_off && limit.billionths == 0)
			continue;
		override(&plan->gate.total[kind], limit);
		if (!plan->judges)
			plan->thresholds[kind] = limit;
		plan->has_rules |= limit.is_set;
	}
	override(&plan->gate.changed.lines, settings->fail_under_changed);
	override(&plan->gate.max_drop, settings->max_drop);
	rules_list_limits(&plan->gate);
	plan->comparands = (struct comparands){ settings->diff,
						settings->since,
						plan->baseline.count > 0,
						terms_of(planner).diff_is_upcoming,
						plan->pool.temporary_directory,
						settings->running.starts_at_data };
}

static bool keeps_to_changes(const struct plan *plan)
{
	const struct comparands *const comparands = &plan->comparands;

	for (size_t i = 0; i < plan->reports.count; i++)
		if (!(plan->reports.items[i].format->needs & KEEPS_TO_CHANGES))
			return false;
	return (comparands->diff || comparands->since) && !comparands->has_baseline &&
	       !(plan->judges && rules_need_all_sources(&plan->gate));
}

/* As the XDG Base Directory Specification has it. NULL if there is none. */
static const char *choose_cache_directory(const struct settings *settings, struct arena *arena)
{
	const char *const cache = getenv("XDG_CACHE_HOME");
	const char *const home = getenv("HOME");

	if (settings->no_cache)
		return NULL;
	if (cache && cache[0] == '/')
		return arena_printf(arena, "%s/covfold", cache);
	return home && home[0] == '/' ? arena_printf(arena, "%s/.cache/covfold", home) : NULL;
}

bool plan_begin(const struct planner *planner)
{
	const struct settings *const settings = planner->settings;
	const string_list others[] = { [SET_UNION] = planner->plan->baseline,
				       [SET_INTERSECT] = settings->intersect,
				       [SET_SUBTRACT] = settings->subtract };
	struct plan *const plan = planner->plan;

	plan->search = (struct search){
		.takes = planner->command->takes,
		.operands = settings->operands,
		.others = others[operation_of(settings)],
		.build_directories = settings->places.build_directories,
		.carried = settings->running.carried,
		.carried_data = settings->running.carried_data,
		.only = planner->only,
		.data = settings->conventions.output_per_input ? DATA_GCOV
							       : (enum data_choice)settings->data,
		.info_pattern = settings->info_pattern,
		.is_recursive = !settings->no_recursion,
		.follows_links = settings->follow,
		.takes_sources = planner->command->takes == (TAKES_BUILDS | TAKES_TRACEFILES) &&
				 !planner->command->judges,
		.cache_directory =
			planner->only ? NULL : choose_cache_directory(settings, &plan->arena),
		.skips_counts = settings->initial,
		.may_take_idle =
			settings->initial ||
			(!settings->no_all && (settings->all || settings->project ||
					       planner->command->takes & TAKES_TRACEFILES)),
		.follows_command = settings->running.follows_command,
		.knows_da_files = settings->conventions.zero_deletes_da,
	};
	if (settings->running.follows_command)
		plan->search.profiles = PROFILES_RAW;
	if (plan->search.data > DATA_ALL) {
		plan->search.profiles =
			plan->search.data == DATA_RAW ? PROFILES_RAW : PROFILES_INDEXED;
		plan->search.data = DATA_LLVM;
	}
	plan->keeps_going = settings->keep_going;
	plan->places.ignore_case = settings->paths.ignore_case;
	if (!check_settings(planner) || !check_reports(planner) ||
	    !choose_resources(settings, plan, planner->error))
		return false;
	if (planner->only)
		plan->pool.workers = 1;
	plan_gate(planner);
	plan->keeps_to_changes = keeps_to_changes(plan);
	return true;
}

/* The root is the directory of .covfold.yaml, or else it is found from the inputs. */
static bool choose_project_root(const struct planner *planner, struct inputs *inputs)
{
	const struct settings *const settings = planner->settings;
	struct plan *const plan = planner->plan;
	const char **const roots = arena_array(&plan->arena, const char *, 1);
	struct span root = settings->gate.directory;

	if (!span_equal(settings->gate.file_name, SPAN(CONFIG_NAME)) &&
	    !inputs_find_root(inputs, &settings->paths.substitutions, plan->locator_options, &root,
			      planner->error))
		return false;
	if (path_holds(root, plan->places.checkout)) /* as the search for the root had it */
		plan->locator_options.anchor = plan->places.checkout.data;
	roots[0] = root.data;
	plan->path_options.roots = (string_list){ roots, 1, 1 };
	return true;
}

/* By the time of a tracefile, a config file's patterns have mostly done their work. */
static bool may_be_idle(const struct planner *planner, const struct inputs *inputs,
			const char *option)
{
	return inputs->operands.has_tracefiles &&
	       settings_origin(planner->settings, option) == FROM_CONFIG;
}

/* For --no-external, the operands are internal too. */
static void add_internal_operands(struct plan *plan)
{
	for (size_t i = 0; i < plan->search.operands.count; i++) {
		const char *path = plan->search.operands.items[i];
		struct file_identity identity;

		if (file_identify(AT_FDCWD, path, &identity) == FILE_OTHER)
			path = arena_copy(&plan->arena, path_directory(span_of(path))).data;
		locator_add_internal(plan->locator, path);
	}
}

static bool plan_paths(const struct planner *planner, struct inputs *inputs)
{
	const struct settings *const settings = planner->settings;
	struct plan *const plan = planner->plan;
	struct path_options *const paths = &plan->path_options;
	struct locator_options *const locating = &plan->locator_options;

	*paths = settings->paths;
	*locating = settings->places;
	if (plan->is_project && paths->roots.count == 0 && !choose_project_root(planner, inputs))
		return false;
	paths->matches_whole_paths = settings->conventions.as_lcov_1x;
	paths->matches_only_names = settings->conventions.plain_patterns;
	paths->may_be_idle[RULE_SUBSTITUTE] = may_be_idle(planner, inputs, "substitute");
	paths->may_be_idle[RULE_INCLUDE] = may_be_idle(planner, inputs, "include");
	paths->may_be_idle[RULE_EXCLUDE] = may_be_idle(planner, inputs, "exclude");
	locating->relocates = paths->roots.count > 0;
	locating->substitutes_only_builds = settings_origin(settings, "substitute") == FROM_CONFIG;
	locating->unites_links = locating->follows_copies = locating->checks_times =
		plan->is_project;
	locating->only_project =
		plan->is_project && settings_origin(settings, "external") == FROM_DEFAULT;

	plan->rules = path_rules_new(paths, plan->places.working_directory, planner->error);
	if (!plan->rules)
		return false;
	plan->places.root = path_rules_main_root(plan->rules);
	plan->locator = locator_new(locating, plan->rules, plan->places.working_directory);
	if (locating->no_external)
		add_internal_operands(plan);
	return true;
}

static bool plan_filters(const struct planner *planner, const struct inputs *inputs)
{
	const struct settings *const settings = planner->settings;
	struct plan *const plan = planner->plan;
	struct filter_options *const options = &plan->filter_options;
	const bool is_filtered = !(plan->needs & NEEDS_UNFILTERED);
	const bool heeds_markers = is_filtered && !settings->no_markers;
	const enum checksums checksums = settings->checksums ? CHECKSUMS_MADE : CHECKSUMS_KEPT;

	*options = is_filtered ? settings->filters : FILTER_DEFAULTS;
	options->source_level = (options->source_level || plan->is_project) && is_filtered &&
				inputs_have_builds(inputs) && !settings->no_source_level;
	options->is_fair = options->source_level && plan->is_project;
	options->only_lcov_markers = settings->conventions.only_lcov_markers;
	options->omitted_may_be_idle = may_be_idle(planner, inputs, "omit-lines");
	options->erased_may_be_idle = may_be_idle(planner, inputs, "erase-functions");
	plan->languages = settings->languages;
	plan->finisher = (struct finisher){
		.filters = &plan->filters,
		.checksums = settings->no_checksums ? CHECKSUMS_DROPPED : checksums,
		.heeds_markers = heeds_markers,
		.demangle = settings->demangle,
		.keep_clashes = plan->severities.of[PROBLEM_REVISIONS] != SEVERITY_ERROR,
		.count_excluded = settings->count_excluded,
		.operation = operation_of(settings),
	};
	return filters_open(&plan->filters, options, heeds_markers && inputs_have_builds(inputs),
			    planner->error);
}

/* A tracefile holds only a clean name. Other reports take any. */
static struct span test_name_of(const struct planner *planner)
{
	const char *const given = planner->settings->test_name;
	const struct span name = test_name_clean(span_of(given), &planner->plan->arena);

	if (strcmp(name.data, given) != 0)
		problems_add(planner->problems, PROBLEM_NAME, "", 0,
			     "the test name '%s' is written as '%s'", given, name.data);
	return name;
}

static void plan_reading(const struct planner *planner, const struct inputs *inputs)
{
	const struct settings *const settings = planner->settings;
	struct plan *const plan = planner->plan;
	const struct kinds allowed = { !settings->no_functions, !settings->no_branches,
				       !settings->no_conditions };
	const bool forgets_tests = settings->forget_tests && !planner->command->asks_about_tests;

	/* MC/DC needs the full dialect, so a capture has it only on request. */
	const bool takes_conditions =
		settings->conditions ||
		(inputs_have_builds(inputs) && plan->search.takes & TAKES_TRACEFILES);

	plan->reading = (struct reading){
		.of_builds = { allowed.functions,
			       allowed.branches &&
				       (settings->branches || plan->filter_options.source_level),
			       allowed.conditions && takes_conditions },
		.of_tracefiles = allowed,
		.shard = settings->shard,
		.test = test_name_of(planner),
		.test_per_directory = settings->test_per_directory,
		.keeps_tests = plan->needs & (NEEDS_TESTS | NEEDS_TEST_LIST) && !forgets_tests,
		.takes_idle_objects = (settings->all || plan->is_project) && !settings->no_all,
		.unexecuted_blocks = settings->unexecuted_blocks,
		.restarts_begin_blocks = settings->conventions.restarts_begin_blocks,
	};
	plan->dialect = settings->dialect;
	plan->shown = plan->reading.of_builds;
	plan->shown.functions |= settings->conventions.as_lcov_1x;
	plan->shown.branches |= settings->conventions.as_lcov_1x;
	plan->shown.conditions &= settings->conditions;
}

/* Set operations, gates, most reports and some filters need the data of every shard. If the run has
 * one of those, this names it in `what`. */
static bool needs_all_shards(const struct plan *plan, struct buffer *what)
{
	bool has_thresholds = false;

	for (enum kind kind = 0; kind < KINDS; kind++)
		has_thresholds |= plan->thresholds[kind].is_set;
	if (plan->judges || plan->finisher.operation != SET_UNION)
		buffer_printf(what, "the result");
	else if (has_thresholds)
		buffer_printf(what, "a --fail-under threshold");
	else if (plan->needs & NEEDS_ALL_SHARDS)
		buffer_printf(what, "--report");
	return what->size > 0 || filters_need_whole(&plan->filters, what);
}

static bool plan_shards(struct plan *plan, struct error *error)
{
	struct buffer what = { 0 };

	plan->needs_all_shards = needs_all_shards(plan, &what);

	const bool ok = plan->reading.shard.count == 0 || !plan->needs_all_shards ||
			fail_as(error, ERROR_USAGE,
				"%s depends on the data of all shards, and cannot go with --shard; "
				"give it to the merge",
				buffer_string(&what));

	buffer_free(&what);
	return ok;
}

bool plan_complete(const struct planner *planner, struct inputs *inputs)
{
	const struct settings *const settings = planner->settings;
	struct plan *const plan = planner->plan;

	if (settings->records && inputs->operands.sources.count > 0)
		return fail_as(planner->error, ERROR_USAGE,
			       "--record keeps all the sources, so name none");

	/* A build that is given where a tracefile could be implies --project. */
	plan->is_project = settings->project ||
			   (inputs_have_builds(inputs) && plan->search.takes & TAKES_TRACEFILES);
	plan->mentions_system_headers = !plan->is_project && !settings->quiet;
	if (!plan_paths(planner, inputs) || !plan_filters(planner, inputs))
		return false;
	plan_reading(planner, inputs);
	if (!planner->only)
		check_for_idle_options(planner, inputs);
	return plan_shards(plan, planner->error);
}

/* The rest of the gate's rules belongs to the settings. */
void plan_free(struct plan *plan)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		vector_free(&plan->gate.all_limits[kind]);
	vector_free(&plan->reports);
	history_free(&plan->history);
	locator_free(plan->locator);
	path_rules_free(plan->rules);
	filters_free(&plan->filters);
	arena_free(&plan->arena);
}
