/* The whole pipeline on a made-up format: unit n adds n to line 1 of "common", and 1 to line 1
 * of a source of its own. */
#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/file.h"
#include "engine/pipeline.h"
#include "suites.h"

enum { UNITS = 200 };

/* In shared memory: whether a worker is still to die in each stage. */
struct hazards {
	atomic_bool in_read;
	atomic_bool in_finish;
};

static void read_unit(const struct stage *stage, struct span unit, struct fold *fold,
		      struct buffer *reply)
{
	struct hazards *const hazards = stage->context;
	const uint64_t number = strtoul(unit.data, NULL, 10);

	coverage_add_line(fold_enter(fold, &(struct source_key){ .path = stage->shared }), 1,
			  number);
	coverage_add_line(fold_enter(fold, &(struct source_key){ .path = span_of(unit.data) }), 1,
			  1);
	problems_add(stage->problems, PROBLEM_NAME, unit.data, 0, "seen");
	buffer_add_char(reply, 'x');
	if (number == UNITS / 3 && atomic_exchange(&hazards->in_read, false))
		raise(SIGKILL);
}

static void count_reply(void *receiver, struct span reply)
{
	*(size_t *)receiver += reply.size;
}

static void finish(const struct stage *stage, struct source_group *group, struct buffer *note)
{
	struct hazards *const hazards = stage->context;
	struct source *const source = group->sources;

	(void)note;
	if (span_equal(source->key.path, SPAN("000")))
		source->line_count = 0;
	if (span_equal(source->key.path, SPAN("common")) &&
	    atomic_exchange(&hazards->in_finish, false))
		raise(SIGKILL);
}

static void format(const struct stage *stage, const struct source *source, struct buffer *out)
{
	(void)stage;
	buffer_printf(out, "%s=%" PRIu64 " ", source->key.path.data, source->lines[0].count);
}

static const struct {
	size_t table_budget;
	uint32_t workers;
	bool deaths;
} setups[] = {
	{ SIZE_MAX, 1, false }, { 0, 1, false },       { SIZE_MAX, 4, false },
	{ 0, 4, false },        { SIZE_MAX, 2, true }, { 0, 3, true },
};

static void run_pipeline(const struct pipeline_options *options, const char *path,
			 struct totals *totals)
{
	struct task_list units = { 0 };
	struct error error = { 0 };
	struct output output;
	size_t replies = 0;

	for (unsigned i = 0; i < UNITS; i++) {
		buffer_printf(&units.descriptions, "%03u%c", i, '\0');
		tasks_end(&units, i);
	}
	ck_assert(output_open(&output, path, &error));

	struct pipeline *const pipeline = pipeline_start(options, &error);

	ck_assert_msg(
		pipeline &&
			pipeline_fold(pipeline, &units, SPAN("common"),
				      &(struct reply_handler){ count_reply, &replies }, &error) &&
			pipeline_reduce(pipeline, SPAN(""), totals, &error) &&
			pipeline_emit(pipeline,
				      &(struct emission){
					      .head = spool_add(pool_spool(pipeline_pool(pipeline)),
								SPAN("head ")) },
				      &output, &error) &&
			output_commit(&output, &error),
		"%s", error.text);
	ck_assert_uint_eq(replies, UNITS);
	pipeline_stop(pipeline);
	output_close(&output);
	tasks_free(&units);
}

START_TEST(workers_spills_and_deaths_leave_no_trace)
{
	struct hazards *const hazards = memory_map_shared(sizeof(*hazards));
	problem_list problems = { 0 };
	const struct pipeline_options options = {
		.pool.workers = setups[_i].workers,
		.pool.temporary_directory = temporary_directory(),
		.pool.budget = NO_BUDGET,
		.pool.problems = &problems,
		.stages = { hazards, read_unit, finish, .format = format },
		.table_budget = setups[_i].table_budget,
	};
	struct buffer path = { 0 };
	struct buffer expected = { 0 };
	struct buffer actual = { 0 };
	struct totals totals;
	struct error error;

	hazards->in_read = hazards->in_finish = setups[_i].deaths;
	buffer_printf(&path, "%s/covfold-pipeline-%ld", temporary_directory(), (long)getpid());
	run_pipeline(&options, buffer_string(&path), &totals);
	ck_assert(file_read(path.data, &actual, &error));
	unlink(path.data);

	buffer_add(&expected, SPAN("head "));
	for (unsigned i = 1; i < UNITS; i++)
		buffer_printf(&expected, "%03u=1 ", i);
	buffer_printf(&expected, "common=%d ", UNITS * (UNITS - 1) / 2);
	assert_text(buffer_span(&actual), buffer_string(&expected));
	ck_assert_uint_eq(totals.sources, UNITS);
	ck_assert_uint_eq(totals.lines.hit, UNITS);
	ck_assert_uint_eq(problems.count, UNITS + (setups[_i].deaths ? 2 : 0));

	buffer_free(&path);
	buffer_free(&expected);
	buffer_free(&actual);
	problems_free(&problems);
}
END_TEST

void add_pipeline_tests(TCase *tests)
{
	tcase_add_loop_test(tests, workers_spills_and_deaths_leave_no_trace, 0, COUNT_OF(setups));
}
