/* What a worker does with each path in the reduce, and what it needs to be told for that. */
#include "base/cursor.h"
#include "base/hash.h"
#include "run/run.h"

/* In the coordinator and in each worker. */
static void obey(struct run *run, const struct reduce_orders *orders)
{
	const struct plan *const plan = run->plan;
	struct finisher *const finisher = &run->finisher;

	*finisher = plan->finisher;
	finisher->fragment = orders->style.is_fragment;
	finisher->is_capture = orders->only_builds;
	finisher->reads_fragments = orders->reads_fragments;
	finisher->unite_instances = orders->style.source_level;
	finisher->drop_conditions = orders->style.dialect != DIALECT_FULL;
	run->analyser = (struct analyser){
		finisher,
		&run->changes,
		&run->text,
		orders->style.sparse,
		.checks_builds = plan->is_project && inputs_have_builds(&run->inputs),
		.has_rules = plan->has_rules,
		.carried = plan->search.carried,
		.seeks_unused = plan->has_rules && plan->gate.max_unused.is_set ? UNUSED_EVERYWHERE
				: plan->needs & NEEDS_UNUSED                    ? UNUSED_IF_STAMPED
										: UNUSED_NOWHERE,
		.refuses_both_kinds = orders->only_builds && plan->search.data == DATA_AUTO,
		.tree = orders->tree,
		.commit = run->commit,
		.shown_patterns = &plan->path_options.shown,
		.drift = &run->drift
	};
	run->context.style = orders->style;
}

/* `shared` is the orders, the size and bytes of each report's plan, the tests and an empty name,
 * and then the names of the inputs. Each name has a NUL. The names stay valid until release(),
 * which ends every round. */
static void take_orders(struct run *run, struct span shared)
{
	struct cursor rest = cursor_over(shared);
	struct reduce_orders orders;

	cursor_copy_object(&rest, orders);
	obey(run, &orders);
	for (size_t i = 0; i < run->reports.count; i++) {
		struct buffer *const plan = &run->reports.items[i].plan;
		size_t size;

		cursor_copy_object(&rest, size);
		plan->size = 0;
		buffer_add(plan, cursor_take(&rest, size));
	}
	for (const char *test; *(test = cursor_string(&rest));)
		test_list_add(&run->context.tests, span_of(test));
	test_list_sort(&run->context.tests);
	while (rest.left > 0)
		*vector_push(&run->finisher.input_names) = cursor_string(&rest);
	run->context.input_names = &run->finisher.input_names;
	run->has_orders = true;
}

static void release(void *context)
{
	struct run *const run = context;

	run->has_orders = false;
	vector_free(&run->finisher.input_names);
	buffer_free(&run->text);
	buffer_free(&run->scratch);
	locator_forget(run->plan->locator);
}

/* Another input may have the lines that one lacks, so only the reduce can tell. */
static void mention_if_empty(const struct source_group *group, problem_list *problems)
{
	for (size_t i = 0; i < group->count; i++)
		if (group->sources[i].key.side != SIDE_MAIN || !source_is_empty(&group->sources[i]))
			return;
	problems_add(problems, PROBLEM_NO_LINES,
		     arena_copy(group->arena, group->sources->key.path).data, 0,
		     "its section has no lines");
}

static uint64_t hash_of_file(const struct run *run, struct analysis *analysis)
{
	if (!inputs_have_builds(&run->inputs) || analysis->totals.sources == 0)
		return 0;
	return hash_bytes(
		locator_real_path(run->plan->locator, source_file_location(&analysis->file)));
}

static bool finish(const struct stage *stage, struct source_group *group,
		   struct finished_source *result, struct error *error)
{
	struct run *const run = stage->context;
	struct analysis analysis;

	if (!run->has_orders)
		take_orders(run, stage->shared);
	if ((!inputs_are_narrowed(&run->inputs) && !run_selects(run, group->sources->key.path)) ||
	    !run_is_about(run, group->sources->key.path, group->arena))
		return true;
	if (!run->finisher.is_capture)
		mention_if_empty(group, stage->problems);

	const bool ok = analyse(&analysis, &run->analyser, group, stage->problems, error) &&
			record_make(&analysis, hash_of_file(run, &analysis), run->reports.items,
				    run->reports.count, &run->scratch, result, error);

	analysis_free(&analysis);
	return ok;
}

static void prefetch(void *context, struct span path, struct arena *arena)
{
	const struct plan *const plan = ((const struct run *)context)->plan;

	if (plan->needs & NEEDS_TEXT || finisher_seeks_markers(&plan->finisher, path))
		file_prefetch(path_rules_file_of(plan->rules, arena_copy(arena, path), arena));
}

static void list_test(void *tests, struct span key)
{
	test_list_add(tests, key);
}

static bool make_shared(struct run *run, const struct reduce_orders *orders, struct buffer *shared)
{
	const struct reading *const reading = &run->plan->reading;
	const bool may_have_tests =
		!orders->only_builds || reading->test_per_directory || reading->test.size > 0;
	struct pipeline *const pipeline = run->results.pipeline;
	struct test_list *const tests = &run->context.tests;

	if (run->plan->needs & NEEDS_TEST_LIST && may_have_tests &&
	    !pipeline_list_tests(pipeline, list_test, tests, &run->error))
		return false;
	for (size_t i = 0;
	     run->plan->needs & NEEDS_TEST_LIST && i < run->inputs.roster.tests.tests.count; i++)
		test_list_add(tests, run->inputs.roster.tests.tests.items[i]->key);
	test_list_sort(tests);
	buffer_add_object(shared, *orders);
	for (size_t i = 0; i < run->reports.count; i++) {
		struct report *const report = &run->reports.items[i];

		report->plan.size = 0;
		if (report->format->plan &&
		    !report->format->plan(report, pipeline, &report->plan, &run->error))
			return false;
		buffer_add_object(shared, report->plan.size);
		buffer_add(shared, buffer_span(&report->plan));
	}
	for (size_t i = 0; i < tests->tests.count; i++)
		buffer_add_string(shared, tests->tests.items[i]->key.data);
	buffer_add_string(shared, "");
	for (size_t i = 0; i < run->inputs.names.count; i++)
		buffer_add_string(shared, run->inputs.names.items[i]);
	return true;
}

static void count_path(void *count, struct span path)
{
	(void)path;
	++*(uint64_t *)count;
}

/* So that a refusal names a budget that is enough for the reports too. */
static bool expect_need(struct run *run)
{
	uint64_t per_source = 0;
	uint64_t sources = 0;

	for (size_t i = 0; i < run->reports.count; i++)
		per_source += run->reports.items[i].format->memory_per_source;
	if (per_source > 0 &&
	    !pipeline_list_paths(run->results.pipeline, count_path, &sources, &run->error))
		return false;
	pool_expect_need(run->inputs.pool, per_source * sources);
	return true;
}

bool run_reduce(struct run *run, const struct reduce_orders *orders)
{
	static const struct reduce_stage stage = { finish, release, prefetch };
	struct buffer shared = { 0 };

	obey(run, orders);
	run->context.input_names = &run->inputs.names;

	const bool ok = expect_need(run) && make_shared(run, orders, &shared) &&
			pipeline_reduce(run->results.pipeline, &stage, run, buffer_span(&shared),
					&run->results.totals, &run->error);

	buffer_free(&shared);
	return ok;
}

static bool do_nothing(const struct stage *stage, struct source_group *group,
		       struct finished_source *result, struct error *error)
{
	(void)stage, (void)group, (void)result, (void)error;
	return true;
}

void run_check_postponed(struct run *run)
{
	if (run->inputs.has_postponed)
		pipeline_reduce(run->results.pipeline,
				&(struct reduce_stage){ .finish = do_nothing }, NULL, SPAN(""),
				&run->results.totals, &run->error);
}
