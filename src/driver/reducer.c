#include "driver/reducer.h"

#include "base/cursor.h"
#include "base/file.h"
#include "driver/name_check.h"
#include "filter/regions.h"
#include "gate/inspection.h"
#include "report/parts.h"

void reducer_add_report(struct reducer *reducer, const struct report_format *format,
			struct output *output)
{
	const uint32_t number = FIRST_REPORT_PART + (uint32_t)reducer->reports.count;

	*vector_push(&reducer->reports) =
		(struct report){ format, &reducer->context, output, .number = number };
	reducer->needs |= format->needs;
}

/* `shared` is the orders, the size and bytes of each report's plan, the tests and an empty name,
 * and then the names of the inputs. Each name has a NUL. The names stay valid until release(),
 * which ends every round. */
static void take_orders(struct reducer *reducer, struct span shared)
{
	struct finisher *const finisher = &reducer->finisher;
	struct cursor rest = cursor_over(shared);
	struct reduce_orders orders;

	cursor_copy_object(&rest, orders);
	reducer->context.style = orders.style;
	reducer->context.is_fragment = reducer->context.style.is_fragment = orders.fragment;
	*finisher = reducer->setup->finisher;
	reducer->context.input_names = &finisher->input_names;
	finisher->fragment = orders.fragment;
	finisher->is_capture = orders.only_builds;
	finisher->reads_fragments = orders.reads_fragments;
	finisher->unite_instances = orders.style.source_level;
	finisher->drop_conditions = orders.style.dialect != DIALECT_FULL;
	for (size_t i = 0; i < reducer->reports.count; i++) {
		struct buffer *const plan = &reducer->reports.items[i].plan;
		size_t size;

		cursor_copy_object(&rest, size);
		plan->size = 0;
		buffer_add(plan, cursor_take(&rest, size));
	}
	for (const char *test; *(test = cursor_string(&rest));)
		test_list_add(&reducer->context.tests, span_of(test));
	test_list_sort(&reducer->context.tests);
	while (rest.left > 0)
		*vector_push(&finisher->input_names) = cursor_string(&rest);
}

static void release(void *context)
{
	struct reducer *const reducer = context;

	vector_free(&reducer->finisher.input_names);
	reducer->finisher = (struct finisher){ 0 };
	buffer_free(&reducer->text);
	buffer_free(&reducer->scratch);
	locator_forget(reducer->setup->locator);
}

static bool add_parts(const struct reducer *reducer, const struct source_view *view,
		      struct finished_source *result, struct error *error)
{
	const bool is_inspected =
		view->changes && (view->changes->file || reducer->gating->changes.has_baseline);

	if (view->tests->count == 0 && !is_inspected)
		return true;

	const size_t start = part_begin(result->note);

	if (is_inspected)
		delta_encode(&view->changes->delta, result->note);
	part_end(result->note, start, (struct extent){ 0 });
	if (view->tests->count == 0)
		return true;

	const size_t name_start = part_begin(result->note);

	if (reducer->checks_names)
		name_check_add_source(reducer->setup, view, result->note);
	part_end(result->note, name_start, (struct extent){ 0 });
	for (size_t i = 0; i < reducer->reports.count; i++)
		if (!report_add_source(&reducer->reports.items[i], view, result, error))
			return false;
	return true;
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

static bool finish(const struct stage *stage, struct source_group *group,
		   struct finished_source *result, struct error *error)
{
	struct reducer *const reducer = stage->context;
	const struct setup *const setup = reducer->setup;
	const struct span path = group->sources->key.path;
	struct source_file file = { path, setup->rules, group->arena, .bytes = &reducer->text };
	struct exclusions exclusions = { &setup->filters, &file,
					 .heeds_markers = !setup->settings->no_markers };
	struct inspection inspection = { .changes = gating_changes(reducer->gating),
					 .finisher = &reducer->finisher,
					 .exclusions = &exclusions };
	struct source sum = { .key.path = path };
	struct source_view view = { .path = path,
				    .sum = &sum,
				    .tests = group,
				    .file = &file,
				    .exclusions = &exclusions,
				    .arena = group->arena,
				    .scratch = &reducer->scratch,
				    .problems = stage->problems };

	if (!reducer->finisher.filters)
		take_orders(reducer, stage->shared);

	if (!reducer->finisher.is_capture)
		mention_if_empty(group, stage->problems);
	trace_begin_named(STEP_FILTER, path);
	regions_resolve(group, reducer->finisher.fragment, reducer->context.style.sparse,
			stage->problems);
	if (inspection.changes)
		inspection_begin(&inspection, group);
	if (group->count > 0)
		finish_group(&reducer->finisher, group, &file, stage->problems);
	trace_end();

	group->counts_leaders = filters_have(&setup->filters, FILTER_FUNCTION);
	if (group->count > 0) {
		sum = group_sum(group);
		if (sum.region_count > 0)
			sum = regions_preview(&sum, group->arena);
		view.totals = result->totals = group_totals(group, &sum);
	}

	bool ok = !inspection.changes || inspection_end(&inspection, &sum, stage->problems, error);

	view.baseline = inspection.baseline;
	view.changes = inspection.changes ? &inspection.result : NULL;
	ok = ok && add_parts(reducer, &view, result, error);
	inspection_free(&inspection);
	return ok;
}

static void prefetch(void *context, struct span path, struct arena *arena)
{
	const struct reducer *const reducer = context;
	const struct setup *const setup = reducer->setup;

	if (reducer->needs & NEEDS_TEXT || finisher_seeks_markers(&setup->finisher, path))
		file_prefetch(path_rules_file_of(setup->rules, arena_copy(arena, path), arena));
}

static void list_test(void *tests, struct span key)
{
	test_list_add(tests, key);
}

bool reducer_run(struct reducer *reducer, struct pipeline *pipeline,
		 const struct reduce_orders *orders, const string_list *input_names,
		 struct totals *totals, struct error *error)
{
	static const struct reduce_stage stage = { finish, release, prefetch };
	struct test_list *const tests = &reducer->context.tests;
	struct buffer shared = { 0 };

	if (reducer->needs & NEEDS_TEST_LIST && orders->may_have_tests &&
	    !pipeline_list_tests(pipeline, list_test, tests, error))
		return false;
	test_list_sort(tests);
	reducer->context.style = orders->style;
	buffer_add_object(&shared, *orders);
	for (size_t i = 0; i < reducer->reports.count; i++) {
		struct report *const report = &reducer->reports.items[i];

		if (report->format->plan &&
		    !report->format->plan(report, pipeline, &report->plan, error)) {
			buffer_free(&shared);
			return false;
		}
		buffer_add_object(&shared, report->plan.size);
		buffer_add(&shared, buffer_span(&report->plan));
	}
	for (size_t i = 0; i < tests->tests.count; i++)
		buffer_add_string(&shared, tests->tests.items[i]->key.data);
	buffer_add_string(&shared, "");
	for (size_t i = 0; i < input_names->count; i++)
		buffer_add_string(&shared, input_names->items[i]);

	const bool ok =
		pipeline_reduce(pipeline, &stage, reducer, buffer_span(&shared), totals, error);

	reducer->context.input_names = input_names;

	buffer_free(&shared);
	return ok;
}

void reducer_free(struct reducer *reducer)
{
	for (size_t i = 0; i < reducer->reports.count; i++)
		buffer_free(&reducer->reports.items[i].plan);
	vector_free(&reducer->reports);
	test_list_free(&reducer->context.tests);
}
