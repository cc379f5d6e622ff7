#include "run/run.h"

#include "diff/git.h"
#include <inttypes.h>
#include <stdio.h>

bool run_start(struct run *run)
{
	const struct plan *const plan = run->plan;
	struct pool_options options = plan->pool;

	run->context = (struct report_context){ &plan->places, &plan->gate, &run->inputs.roster,
						&run->analyser, .history = &plan->history };
	if (plan->is_of_component)
		run->component = component_finder_start(&plan->gate);
	for (uint32_t i = 0; i < plan->reports.count; i++) {
		struct report *const report = vector_push(&run->reports);

		*report = plan->reports.items[i];
		report->context = &run->context;
		report->number = i;
	}
	options.problems = run->results.problems = &run->problems;
	run->results.pipeline = pipeline_start(&options, plan->places.ignore_case, &run->error);
	if (!run->results.pipeline)
		return false;
	run->inputs = (struct inputs){ plan, pipeline_pool(run->results.pipeline),
				       .problems = &run->problems };
	return true;
}

static bool has_errors(const struct run *run)
{
	return problems_first_error(&run->problems, &run->plan->severities) != PROBLEM_KINDS;
}

/* False if there have been errors, and the user did not ask to keep going. */
static bool may_go_on(struct run *run)
{
	problems_add_read_faults(&run->problems);
	return !has_errors(run) ||
	       (run->plan->keeps_going &&
		!problem_ends_run(problems_first_error(&run->problems, &run->plan->severities)));
}

/* Whether the result is a fragment: one shard of a capture, or the sum of some. */
static bool check_shards(struct run *run)
{
	const struct plan *const plan = run->plan;
	shard_list *const shards = run->inputs.shards;

	if (plan->reading.shard.count > 0) {
		*vector_push(&shards[SIDE_MAIN]) = plan->reading.shard;
		return true;
	}
	if (!plan->needs_all_shards)
		return !shards_are_complete(&shards[SIDE_MAIN], PROBLEM_SHARDS_MISSING,
					    &run->problems);
	for (size_t side = 0; side < COUNT_OF(run->inputs.shards); side++)
		shards_are_complete(&shards[side], PROBLEM_SHARDS_NEEDED, &run->problems);
	return false;
}

static struct reduce_orders make_orders(struct run *run, bool is_fragment)
{
	const struct plan *const plan = run->plan;
	struct inputs *const inputs = &run->inputs;
	shard_list *const shards = &inputs->shards[SIDE_MAIN];
	struct reduce_orders orders = { inputs->style, !inputs->operands.has_tracefiles,
					shards->count > 0 && plan->reading.shard.count == 0,
					.tree = build_times_judge(&inputs->times, plan) };

	if (plan->dialect != UNCHOSEN)
		orders.style.dialect = (enum dialect)plan->dialect;
	orders.style.functions &= plan->reading.of_tracefiles.functions;
	if (is_fragment) {
		run->fragment_comments.size = 0;
		fragment_write_comments(shards, &orders.style, &run->fragment_comments);
		run->results.fragment_comments = buffer_span(&run->fragment_comments);
		orders.style.dialect = DIALECT_FULL;
	}
	orders.style.is_fragment = is_fragment;
	return orders;
}

/* A postponed section may need a richer tracefile than those that the fold has parsed. */
static bool reduce(struct run *run, bool is_fragment)
{
	for (;;) {
		const struct reduce_orders orders = make_orders(run, is_fragment);

		if (!run_reduce(run, &orders))
			return false;
		if (!inputs_update_style(&run->inputs) || !(run->plan->needs & NEEDS_TESTS))
			return true;
	}
}

static void offer_path(void *changes, struct span path, uint32_t sides)
{
	changes_offer(changes, path, sides & 1U << SIDE_MAIN, sides & 1U << SIDE_OTHER);
}

static bool move_key(void *changes, struct source_key *key, struct arena *arena)
{
	return changes_move(changes, key, arena);
}

/* Matches the diff and the baseline with the sources. */
static bool match_changes(struct run *run)
{
	struct pipeline *const pipeline = run->results.pipeline;
	struct changes *const changes = &run->changes;
	const size_t earlier_problems = run->problems.count;

	if (!changes->has_diff && !changes->has_baseline)
		return true;
	if (!*run->inputs.baseline.commit && run->plan->history.baseline_commit)
		snprintf(run->inputs.baseline.commit, sizeof(run->inputs.baseline.commit), "%s",
			 run->plan->history.baseline_commit);
	pool_renew_workers(run->inputs.pool); /* the next ones will see the result */
	if (!changes_follow_baseline(changes, run->inputs.baseline.commit, &run->problems,
				     &run->error) ||
	    !pipeline_list_sides(pipeline, offer_path, changes, &run->error))
		return false;
	changes->current.has_local_sources |= selection_saw_local(&run->selection);
	changes_resolve(changes, &run->problems);
	if (problems_lost_data(&run->problems, earlier_problems) ||
	    !drift_find(&run->drift, changes, &run->inputs.baseline, &run->error))
		return false;
	return !changes->moves_paths || changes->is_upcoming ||
	       pipeline_edit_keys(pipeline, &(struct key_editor){ move_key, changes }, &run->error);
}

/* A file that is there more than once. */
struct repeated_file {
	const char *first_name;
	bool is_reported;
};

static bool report_repeats(struct run *run, const struct table *repeated, struct arena *arena)
{
	struct index_walk walk = pipeline_walk(run->results.pipeline, &run->error);

	for (const struct index_entry *entry; (entry = index_next(&walk));) {
		struct repeated_file *const file =
			table_find(repeated, record_read(entry).file_hash, NULL, NULL);

		if (!file || file->is_reported)
			continue;
		file->is_reported = file->first_name != NULL;
		if (file->first_name)
			problems_add(&run->problems, PROBLEM_TWO_NAMES, file->first_name, 0,
				     "it is the same file as %s", entry->path.data);
		else
			file->first_name = arena_copy(arena, entry->path).data;
	}
	return index_close(&walk);
}

static int compare_hashes(const void *left, const void *right)
{
	return compare_numbers(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Looks among the sources of a build for a file that is there under two names, and for a result
 * that is mostly the system's headers. */
static bool check_names(struct run *run)
{
	struct index_walk walk = pipeline_walk(run->results.pipeline, &run->error);
	VECTOR(uint64_t) files = { 0 };
	struct table repeated = { 0 };
	struct arena arena = { 0 };
	uint64_t of_system = 0;

	for (const struct index_entry *entry; (entry = index_next(&walk));) {
		if (entry->totals.sources == 0)
			continue;
		*vector_push(&files) = record_read(entry).file_hash;
		of_system += is_system_path(entry->path);
	}
	if (2 * of_system > files.count && run->plan->mentions_system_headers)
		problems_add(&run->problems, PROBLEM_OUTSIDERS, "", 0,
			     "%" PRIu64 " of the %zu sources are system headers; "
			     "--project keeps only your own",
			     of_system, files.count);

	vector_sort(&files, compare_hashes);
	for (size_t i = 1; i < files.count; i++)
		if (files.items[i] == files.items[i - 1] &&
		    !table_find(&repeated, files.items[i], NULL, NULL))
			*table_enter(&repeated, &arena, files.items[i], NULL, NULL) =
				arena_zeroed(&arena, struct repeated_file, 1);

	const bool ok = index_close(&walk) &&
			(repeated.count == 0 || report_repeats(run, &repeated, &arena));

	vector_free(&files);
	arena_free(&arena);
	return ok;
}

bool run_no_data(struct run *run)
{
	const string_list *const operands = &run->plan->search.operands;
	const char *cause = inputs_explain_empty(&run->inputs);
	enum problem_kind kind = PROBLEM_NO_DATA;

	if (problems_lost_data(&run->problems, 0)) {
		cause = "no sound input is left";
	} else if (run->plan->is_of_component && run->inputs.found_any) {
		kind = PROBLEM_NONE_SELECTED;
		cause = "the inputs have none of the component's sources";
	} else if (selection_saw_any(&run->selection)) {
		kind = PROBLEM_NONE_SELECTED;
		cause = "the inputs have none of the sources that were named";
	} else if (path_rules_dropped_any(run->plan->rules)) {
		kind = PROBLEM_ALL_EXCLUDED;
		cause = "every source is excluded";
	}
	problems_add(&run->problems, kind, operands->count == 1 ? operands->items[0] : "", 0,
		     "no coverage data: %s", cause);
	run->lacks_data = run->plan->severities.of[kind] == SEVERITY_ERROR;
	return !run->lacks_data;
}

static void report_idle_filter(struct run *run, enum filter_kind kind, bool has_data)
{
	if (filters_have(&run->plan->filters, kind) && !has_data)
		problems_add(&run->problems, PROBLEM_UNUSED, "", 0,
			     "--filter %s is unused without --%s-coverage", filter_names[kind],
			     filter_names[kind]);
}

static void report_unused_options(struct run *run)
{
	const struct kinds kinds = run->plan->reading.of_builds;

	path_rules_report_unused(run->plan->rules, &run->problems);
	filters_report_unused(&run->plan->filters, &run->problems);
	if (run->inputs.operands.has_tracefiles)
		return;
	report_idle_filter(run, FILTER_BRANCH, kinds.branches || kinds.conditions);
	report_idle_filter(run, FILTER_MCDC, kinds.conditions);
}

/* Returns false if there is nothing to write. */
static bool check_result(struct run *run)
{
	const struct plan *const plan = run->plan;
	const struct inputs *const inputs = &run->inputs;
	struct results *const results = &run->results;
	const struct totals *const totals = &results->totals;

	results->is_partial = inputs->operands.sources.count > 0;
	results->is_of_component = plan->is_of_component;
	results->shown = plan->shown;
	results->shown.branches |= totals->branches.found > 0;
	results->shown.conditions |= totals->conditions.found > 0;

	/* What a fragment or a single input lacks, the others may have. */
	if (plan->search.only || (inputs->found_any && run->fragment_comments.size > 0))
		return true;
	if (inputs->found_any)
		report_unused_options(run);
	if (results->has_only_changes && selection_saw_any(&run->selection))
		return true;
	if (totals->sources == 0)
		return run_no_data(run);
	selection_report_unused(&run->selection, &run->problems);
	if (!inputs->operands.has_tracefiles && plan->shown.conditions &&
	    totals->conditions.found == 0)
		problems_add(&run->problems, PROBLEM_PARTLY_EMPTY, "", 0,
			     "--mcdc-coverage needs objects built by GCC 14 or later with "
			     "-fcondition-coverage, or by clang 18 or later with -fcoverage-mcdc");
	return true;
}

bool run_is_about(struct run *run, struct span path, struct arena *arena)
{
	return !run->plan->is_of_component ||
	       components_find(&run->component, arena_copy(arena, path),
			       changes_name(&run->changes, path, arena))
			       ->count > 0;
}

/* No worker sees a changed C or C++ file that has no data, so it is analysed here. */
static bool add_files_without_data(struct run *run)
{
	struct arena arena = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < run->changes.count; i++, arena_reset(&arena)) {
		const struct changed_file *const changed = &run->changes.files[i];
		struct analysis analysis;

		if (changed->has_data || !changed->file->patch || changed->file->is_deleted ||
		    !changed->is_code ||
		    !run_selects(run, changes_local_path(&run->changes, changed, &arena)) ||
		    !run_is_about(run, changes_local_path(&run->changes, changed, &arena), &arena))
			continue;
		ok = analyse_without_data(&analysis, &run->analyser, changed, &arena,
					  &run->problems, &run->error);
		for (struct report *report = run->reports.items;
		     ok && report < run->reports.items + run->reports.count; report++)
			ok = changed->is_excluded || !report->format->without_data ||
			     report->format->without_data(report, &analysis, &run->error);
		if (ok)
			sums_add_without_data(&run->results.sums, analysis.changed_file,
					      &analysis.changes->summary);
		analysis_free(&analysis);
	}
	arena_free(&arena);
	return ok;
}

static bool add_up(struct run *run)
{
	struct index_walk walk = pipeline_walk(run->results.pipeline, &run->error);
	struct sums *const sums = &run->results.sums;
	struct change_summary summary = { 0 };

	*sums = sums_start(&run->plan->gate, &run->changes);
	for (const struct index_entry *entry; (entry = index_next(&walk));) {
		const struct source_record source = record_read(entry);

		change_summary_decode(source.changes, &summary);
		sums_add_source(sums, source.path, &source.totals, source.changed_file, &summary);
	}
	change_summary_free(&summary);
	if (!index_close(&walk) || !add_files_without_data(run))
		return false;
	sums_close(sums);
	return true;
}

static bool judge(struct run *run)
{
	const struct plan *const plan = run->plan;
	struct results *const results = &run->results;
	const bool wants_verdict = plan->judges || plan->needs & USES_VERDICT;

	results->lost_data = has_errors(run);
	verdict_of_totals(&results->thresholds, &results->totals, plan->thresholds);
	if (run->changes.is_upcoming || !(wants_verdict || plan->needs & NEEDS_COMPONENTS ||
					  run->changes.has_diff || run->changes.has_baseline))
		return true;
	if (!add_up(run))
		return false;
	if (wants_verdict)
		verdict_reach(&results->verdict, &results->sums,
			      (struct verdict_terms){ plan->needs_rules, results->lost_data,
						      plan->history.wants_baseline });
	return true;
}

/* Whether a submodule holds sources, or a language has any, shows only from all of them. */
static void select_sources(struct run *run)
{
	const struct changes *const changes = &run->changes;
	const string_list *const named = &run->inputs.operands.sources;
	bool needs_all = !run->plan->keeps_to_changes || changes->submodules.count > 0;

	for (size_t i = 0; i < changes->count; i++)
		needs_all |= changes->files[i].language.role == ROLE_OTHER_CODE;
	if (named->count == 0 && needs_all)
		return;
	selection_open(&run->selection, &run->plan->places, named,
		       !inputs_have_builds(&run->inputs));
	for (size_t i = 0; named->count == 0 && i < changes->count; i++)
		selection_add_changed(&run->selection, changes->files[i].file->path);
	if (inputs_are_narrowed(&run->inputs))
		locator_narrow(run->plan->locator, &run->selection);
	run->results.has_only_changes = named->count == 0;
}

static bool open_changes_since_data(struct run *run)
{
	struct comparands comparands = run->plan->comparands;

	comparands.since = *run->inputs.roster.commit ? run->inputs.roster.commit
						      : run->inputs.baseline.commit;
	return changes_open(&run->changes, &comparands, &run->problems, &run->error);
}

bool run_read(struct run *run)
{
	const struct plan *const plan = run->plan;

	run->changes = (struct changes){ plan->places, plan->rules, .languages = &plan->languages };
	if (!plan->comparands.starts_at_data &&
	    !changes_open(&run->changes, &plan->comparands, &run->problems, &run->error))
		return false;
	select_sources(run);
	if (plan->is_project && inputs_have_builds(&run->inputs) && plan->needs & NEEDS_TESTS)
		run->commit =
			git_find_commit(places_project(&plan->places), "HEAD", &run->changes.arena);
	if (!inputs_read(&run->inputs, run->results.pipeline, &run->error))
		return false;

	const bool is_fragment = check_shards(run);

	if (!may_go_on(run)) {
		run_check_postponed(run);
		return false;
	}
	return (!plan->comparands.starts_at_data || open_changes_since_data(run)) &&
	       match_changes(run) && reduce(run, is_fragment) && may_go_on(run) &&
	       (!inputs_have_builds(&run->inputs) || check_names(run)) && check_result(run) &&
	       may_go_on(run) && (!(plan->needs & NEEDS_UNCOMPILED) || run_find_uncompiled(run)) &&
	       judge(run) && may_go_on(run);
}

bool run_write(struct run *run)
{
	const struct pool_options *const pool = &run->plan->pool;

	for (size_t i = 0; i < run->reports.count; i++) {
		struct report *const report = &run->reports.items[i];

		if (report->output && report->output->is_stream && pool->watch)
			pool->watch(pool->watcher, NULL);

		if (!report_write(report, &run->results, &run->error))
			return false;
	}
	return may_go_on(run) && pool_finish(run->inputs.pool, &run->error);
}

void run_stop(struct run *run)
{
	pipeline_stop(run->results.pipeline);
	run->results.pipeline = NULL;
	problems_add_read_faults(&run->problems);
}

void run_free(struct run *run)
{
	for (size_t i = 0; i < run->reports.count; i++) {
		buffer_free(&run->reports.items[i].plan);
		buffer_free(&run->reports.items[i].without_data);
		buffer_free(&run->reports.items[i].text);
	}
	vector_free(&run->reports);
	vector_free(&run->results.uncompiled);
	vector_free(&run->results.verdict.results);
	vector_free(&run->results.thresholds.results);
	sums_free(&run->results.sums);
	test_list_free(&run->context.tests);
	changes_free(&run->changes);
	drift_free(&run->drift);
	component_finder_free(&run->component);
	selection_free(&run->selection);
	inputs_free(&run->inputs);
	problems_free(&run->problems);
	buffer_free(&run->fragment_comments);
	buffer_free(&run->text);
}
