/* The whole pipeline on a made-up format: unit n adds n to line 1 of "common", and 1 to line 1
 * of a source of its own. */
#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/file.h"
#include "engine/emit.h"
#include "engine/pipeline.h"
#include "suites.h"

enum { UNITS = 200 };

/* In shared memory: whether a worker is still to die in each stage. */
struct hazards {
	atomic_bool in_read;
	atomic_bool in_finish;
	size_t replies; /* that the coordinator got */
};

static void read_unit(const struct stage *stage, struct span unit, struct fold *fold,
		      struct buffer *reply)
{
	struct hazards *const hazards = stage->context;
	const uint64_t number = strtoul(unit.data, NULL, 10);

	coverage_add_line(fold_enter(fold, &(struct source_key){ .path = SPAN("common") }), 1,
			  number);
	coverage_add_line(fold_enter(fold, &(struct source_key){ .path = span_of(unit.data) }), 1,
			  1);
	problems_add(stage->problems, PROBLEM_NAME, unit.data, 0, "seen");
	buffer_add_char(reply, 'x');
	if (number == UNITS / 3 && atomic_exchange(&hazards->in_read, false))
		raise(SIGKILL);
}

static void count_reply(void *context, struct span reply)
{
	((struct hazards *)context)->replies += reply.size;
}

/* The note is the extent of the source's text. */
static bool finish(const struct stage *stage, struct source_group *group,
		   struct finished_source *result, struct error *error)
{
	struct hazards *const hazards = stage->context;
	const struct source *const source = group->sources;
	const uint64_t start = spool_position(result->spool);

	(void)error;
	if (span_equal(source->key.path, SPAN("000")))
		return true;
	buffer_printf(&result->spool->pending, "%s=%" PRIu64 " ", source->key.path.data,
		      source->lines[0].count);
	if (span_equal(source->key.path, SPAN("common")) &&
	    atomic_exchange(&hazards->in_finish, false))
		raise(SIGKILL);

	const struct extent text = spool_since(result->spool, start);

	buffer_add_object(result->note, text);
	result->totals = source_totals(source);
	return true;
}

static const struct {
	size_t table_budget;
	uint32_t workers;
	bool deaths;
} setups[] = {
	{ SIZE_MAX, 1, false }, { 0, 1, false },       { SIZE_MAX, 4, false },
	{ 0, 4, false },        { SIZE_MAX, 2, true }, { 0, 3, true },
};

static bool write_texts(const struct pipeline *pipeline, struct output *output, struct error *error)
{
	struct emitter emitter = emitter_start(pipeline_pool(pipeline), output, error);
	struct index_walk walk = pipeline_walk(pipeline, error);

	buffer_add(emitter.text, SPAN("head "));
	for (const struct index_entry *entry; (entry = index_next(&walk));) {
		struct extent text;

		memcpy(&text, entry->note.data, sizeof(text));
		emitter_add(&emitter, text);
	}
	emitter.ok &= index_close(&walk);
	return emitter_finish(&emitter) && output_commit(output, error);
}

static void run_pipeline(const struct pool_options *options, size_t table_budget,
			 struct hazards *hazards, const char *path, struct totals *totals)
{
	const struct fold_stage fold = { .table_budget = table_budget,
					 .read = read_unit,
					 .receive = count_reply };
	const struct reduce_stage reduce = { .finish = finish };
	struct task_list units = { 0 };
	struct error error = { 0 };
	struct output output = output_named(path);

	for (unsigned i = 0; i < UNITS; i++) {
		buffer_printf(&units.descriptions, "%03u%c", i, '\0');
		tasks_end(&units, i);
	}
	ck_assert(output_open(&output, temporary_directory(), &error));

	struct pipeline *const pipeline = pipeline_start(options, false, &error);

	ck_assert_msg(
		pipeline && pipeline_fold(pipeline, &fold, hazards, &units, &error) &&
			pipeline_reduce(pipeline, &reduce, hazards, SPAN(""), totals, &error) &&
			write_texts(pipeline, &output, &error),
		"%s", error.text);
	ck_assert_uint_eq(hazards->replies, UNITS);
	pipeline_stop(pipeline);
	output_close(&output);
	tasks_free(&units);
}

START_TEST(workers_spills_and_deaths_leave_no_trace)
{
	struct hazards *const hazards = memory_map_shared(sizeof(*hazards));
	problem_list problems = { 0 };
	const struct pool_options options = {
		.workers = setups[_i].workers,
		.temporary_directory = temporary_directory(),
		.budget = NO_BUDGET,
		.problems = &problems,
	};
	struct buffer path = { 0 };
	struct buffer expected = { 0 };
	struct buffer actual = { 0 };
	struct totals totals;
	struct error error;

	hazards->in_read = hazards->in_finish = setups[_i].deaths;
	expect_worker_deaths(setups[_i].deaths ? 2 : 0);
	buffer_printf(&path, "%s/covfold-pipeline-%ld", temporary_directory(), (long)getpid());
	run_pipeline(&options, setups[_i].table_budget, hazards, buffer_string(&path), &totals);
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
