#include "engine/pipeline.h"

#include "base/cursor.h"
#include "engine/encoding.h"
#include "engine/partition.h"
#include "engine/pool/worker.h"
#include "system/probe.h"

/* Enough for stealing to even out partitions of unequal size. */
enum { FEWEST_PARTITIONS = 64, PARTITIONS_PER_WORKER = 8 };

/* A message from the fold pass: this header, followed by a stage's reply or by the load of each
 * partition. */
struct fold_message {
	struct extent spill; /* its table of contents; empty for a reply */
};

/* The current stage, which is sent to the workers at the start of the pass's `shared` bytes. */
struct stages {
	struct fold_stage fold; /* in the reduce, the one that completes sources */
	struct reduce_stage reduce;
	void *fold_context;
	void *reduce_context;
	uint64_t spills_size; /* in the reduce, the list of spills follows */
};

/* A task of the reduce pass. */
struct partition_task {
	uint64_t partition;
	uint64_t directory_bytes;
};

/* A message from the reduce pass. */
struct finished_slice {
	struct extent segment;
	struct totals totals;
};

struct pipeline {
	uint32_t partition_count;
	struct stages stages; /* of the current pass */

	/* Used in the workers */
	struct fold fold;
	struct partition_reader partition;
	struct arena source_arena;
	struct buffer note;

	/* Used in the coordinator */
	struct pool *pool;
	struct stages completing; /* of the fold that may have left references */
	extent_list spills;
	struct partition_load *loads; /* by partition */
	extent_list segments;
	struct totals totals;
};

/* A unit that is being read. */
struct folding {
	struct pipeline *pipeline;
	struct worker *worker;
	struct error *error;
	bool ok;
	bool spilled;
};

struct pipeline *pipeline_start(const struct pool_options *options, bool ignore_case,
				struct error *error)
{
	struct pipeline *const pipeline = memory_new(1, sizeof(*pipeline));
	const uint64_t workers = budget_workers(&options->budget, 0, options->workers);

	pipeline->fold.ignore_case = ignore_case;
	pipeline->partition_count =
		(uint32_t)larger_of(FEWEST_PARTITIONS, workers * PARTITIONS_PER_WORKER);
	pipeline->loads = memory_new(pipeline->partition_count, sizeof(struct partition_load));
	pipeline->pool = pool_start(options, error);
	if (pipeline->pool)
		return pipeline;
	pipeline_stop(pipeline);
	return NULL;
}

struct pool *pipeline_pool(const struct pipeline *pipeline)
{
	return pipeline->pool;
}

static void release(void *context)
{
	struct pipeline *const pipeline = context;
	const struct stages *const stages = &pipeline->stages;

	fold_clear(&pipeline->fold);
	partition_reader_free(&pipeline->partition);
	arena_free(&pipeline->source_arena);
	buffer_free(&pipeline->note);
	if (stages->fold.release)
		stages->fold.release(stages->fold_context);
	if (stages->reduce.release)
		stages->reduce.release(stages->reduce_context);
}

/* In a worker: reads the current stage and the list of spills from the pass's `shared` bytes. */
static struct stage enter_stage(struct pipeline *pipeline, struct worker *worker,
				struct span *spills)
{
	struct cursor shared = cursor_over(worker->shared);

	cursor_copy_object(&shared, pipeline->stages);
	*spills = cursor_take(&shared, pipeline->stages.spills_size);
	return (struct stage){ pipeline->stages.reduce.finish ? pipeline->stages.reduce_context
							      : pipeline->stages.fold_context,
			       cursor_take(&shared, shared.left), &worker->problems };
}

static bool run_pass(struct pipeline *pipeline, struct pass pass, struct span spills,
		     const struct task_list *tasks, struct error *error)
{
	struct buffer shared = { 0 };

	pipeline->stages.spills_size = spills.size;
	buffer_add_object(&shared, pipeline->stages);
	buffer_add(&shared, spills);
	buffer_add(&shared, pass.shared);
	pass.shared = buffer_span(&shared);
	pass.job.release = release;
	pass.job.context = pass.receiver = pipeline;

	const bool ok = pool_run(pipeline->pool, &pass, tasks, error);

	buffer_free(&shared);
	return ok;
}

static bool spill(struct worker *worker, void *context, struct error *error)
{
	struct pipeline *const pipeline = context;
	struct fold_message message;

	if (pipeline->fold.sources.count == 0)
		return true;
	PROBE(spill, fold_memory(&pipeline->fold));
	trace_begin(worker->is_low_on_memory || fold_memory(&pipeline->fold) > memory_left()
			    ? STEP_FORCED_SPILL
			    : STEP_SPILL);

	struct partition_load *const loads = memory_new(pipeline->partition_count, sizeof(*loads));
	const bool ok = spill_write(&pipeline->fold, pipeline->partition_count, &worker->spool,
				    &message.spill, loads, error);

	fold_reset(&pipeline->fold);
	worker_send(
		worker, SPAN_OF_OBJECT(message),
		(struct span){ (const char *)loads, pipeline->partition_count * sizeof(*loads) });
	memory_free(loads);
	trace_end();
	return ok;
}

/* A table may take only half of the memory, because writing it out needs the rest. */
static bool table_is_full(const struct pipeline *pipeline)
{
	return fold_memory(&pipeline->fold) >
	       smaller_of(pipeline->stages.fold.table_budget, memory_left());
}

/* Called in the middle of a unit. A spill made here is committed only when the unit ends. */
static bool pause_unit(void *owner)
{
	struct folding *const folding = owner;

	folding->ok = folding->ok && worker_poll(folding->worker, folding->error);
	if (folding->ok && table_is_full(folding->pipeline)) {
		folding->ok = spill(folding->worker, folding->pipeline, folding->error);
		folding->spilled = true;
	}
	return folding->ok;
}

static bool fold_unit(struct worker *worker, void *context, struct span unit, struct error *error)
{
	struct pipeline *const pipeline = context;
	struct span no_spills;
	const struct stage stage = enter_stage(pipeline, worker, &no_spills);
	const struct fold_message reply = { 0 };
	struct folding folding = { pipeline, worker, error, true, false };

	pipeline->fold.pause = pause_unit;
	pipeline->fold.owner = &folding;
	PROBE(unit_start, unit.data);
	pipeline->stages.fold.read(&stage, unit, &pipeline->fold, &worker->scratch);
	PROBE(unit_end, unit.data);
	trace_add(FIGURE_MEMORY, memory_in_use());
	pipeline->fold.owner = NULL;
	if (!folding.ok)
		return false;
	if (worker->scratch.size > 0)
		worker_send(worker, SPAN_OF_OBJECT(reply), buffer_span(&worker->scratch));
	return !(folding.spilled || table_is_full(pipeline)) || worker_commit(worker, error);
}

static void receive_from_fold(void *receiver, struct span message)
{
	struct pipeline *const pipeline = receiver;

	struct cursor cursor = cursor_over(message);
	struct fold_message head;

	cursor_copy_object(&cursor, head);
	if (head.spill.size == 0) {
		pipeline->stages.fold.receive(pipeline->stages.fold_context,
					      span_after(message, sizeof(head)));
		return;
	}
	*vector_push(&pipeline->spills) = head.spill;
	for (uint32_t partition = 0; partition < pipeline->partition_count; partition++) {
		struct partition_load load;

		cursor_copy_object(&cursor, load);
		pipeline->loads[partition].sources += load.sources;
		pipeline->loads[partition].directories += load.directories;
	}
}

bool pipeline_fold(struct pipeline *pipeline, const struct fold_stage *stage, void *context,
		   const struct task_list *units, struct error *error)
{
	const struct pass pass = {
		.job = { .run = fold_unit,
			 .flush = spill,
			 .prefetch = stage->prefetch,
			 .step = STEP_UNIT },
		.activity = "reading",
		.noun = stage->noun,
		.tasks_are_files = true,
		.estimate_memory = stage->estimate_memory,
		.receive = receive_from_fold,
	};

	pipeline->stages = (struct stages){ .fold = *stage, .fold_context = context };
	if (stage->complete)
		pipeline->completing = pipeline->stages;
	return run_pass(pipeline, pass, SPAN(""), units, error);
}

bool pipeline_list_sides(const struct pipeline *pipeline,
			 void (*visit)(void *context, struct span path, uint32_t sides),
			 void *context, struct error *error)
{
	const struct span spills = { (const char *)pipeline->spills.items,
				     pipeline->spills.count * sizeof(struct extent) };
	struct partition_reader reader = { 0 };
	bool ok = true;

	for (uint32_t partition = 0; ok && partition < pipeline->partition_count; partition++) {
		struct partition_slice slice = {
			partition, 0, partition_slices(pipeline->loads[partition].directories)
		};

		for (; ok && slice.index < slice.count; slice.index++) {
			ok = partition_open(&reader, pool_spools(pipeline->pool), spills, slice,
					    error);
			while (ok && partition_has_more(&reader)) {
				uint32_t sides;
				const struct span path = partition_skip(&reader, &sides);

				visit(context, path, sides);
			}
		}
	}
	partition_reader_free(&reader);
	return ok;
}

struct path_visitor {
	void (*visit)(void *context, struct span path);
	void *context;
};

static void visit_if_main(void *context, struct span path, uint32_t sides)
{
	const struct path_visitor *const visitor = context;

	if (sides & 1U << SIDE_MAIN)
		visitor->visit(visitor->context, path);
}

bool pipeline_list_paths(const struct pipeline *pipeline,
			 void (*visit)(void *context, struct span path), void *context,
			 struct error *error)
{
	return pipeline_list_sides(pipeline, visit_if_main,
				   &(struct path_visitor){ visit, context }, error);
}

bool pipeline_list_tests(const struct pipeline *pipeline,
			 void (*visit)(void *context, struct span test), void *context,
			 struct error *error)
{
	const struct spools *const spools = pool_spools(pipeline->pool);
	struct buffer directory = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < pipeline->spills.count * pipeline->partition_count; i++) {
		directory.size = 0;
		ok = spill_read_directory(
			spools, pipeline->spills.items[i / pipeline->partition_count],
			(uint32_t)(i % pipeline->partition_count), &directory, error);
		for (struct cursor entries = cursor_over(buffer_span(&directory));
		     ok && entries.left > 0;) {
			const struct source_key key = key_decode(&entries);

			cursor_take(&entries, sizeof(struct encoded_place));
			if (key.side == SIDE_MAIN)
				visit(context, key.test);
		}
	}
	buffer_free(&directory);
	return ok;
}

bool pipeline_edit_keys(struct pipeline *pipeline, const struct key_editor *editor,
			struct error *error)
{
	memset(pipeline->loads, 0, pipeline->partition_count * sizeof(*pipeline->loads));
	for (size_t i = 0; i < pipeline->spills.count; i++)
		if (!spill_edit_keys(editor, pipeline->partition_count, pool_spool(pipeline->pool),
				     &pipeline->spills.items[i], pipeline->loads, error))
			return false;
	return true;
}

static void prefetch_paths(struct worker *worker, struct pipeline *pipeline)
{
	const struct stages *const stages = &pipeline->stages;
	struct span path;

	if (stages->reduce.prefetch && prefetch_pays(&worker->prefetch))
		while (partition_prefetch(&pipeline->partition, PREFETCH_DEPTH, &path))
			stages->reduce.prefetch(stages->reduce_context, path,
						&pipeline->source_arena);
}

/* Builds the slice's index segment in the worker's scratch buffer. */
static bool reduce_slice(struct worker *worker, struct pipeline *pipeline,
			 const struct stage *stage, struct error *error)
{
	struct finished_slice slice = { 0 };

	worker->scratch.size = 0;
	while (partition_has_more(&pipeline->partition)) {
		struct finished_source result = { .note = &pipeline->note,
						  .spool = &worker->spool };
		struct source_group group;
		uint64_t need;
		struct span path = partition_peek(&pipeline->partition, &need);

		prefetch_paths(worker, pipeline);
		worker_begin(worker, path, need);
		arena_reset(&pipeline->source_arena);
		if (!partition_next(&pipeline->partition, worker->spool.spools,
				    &pipeline->source_arena, &group, error))
			return false;
		if (pipeline->fold.ignore_case)
			group_restore_spelling(&group);
		path = group.sources->key.path;

		result.note->size = 0;
		if (!pipeline->stages.reduce.finish(stage, &group, &result, error) ||
		    !spool_drain(&worker->spool, error) || !worker_poll(worker, error))
			return false;
		if (result.totals.sources > 0 || result.note->size > 0)
			index_encode(&(struct index_entry){ path, result.totals,
							    buffer_span(result.note) },
				     &worker->scratch);
		totals_add(&slice.totals, &result.totals);
	}
	slice.segment = spool_add(&worker->spool, buffer_span(&worker->scratch));
	if (slice.segment.size > 0)
		worker_send(worker, SPAN_OF_OBJECT(slice), SPAN(""));
	return true;
}

struct completion {
	const struct fold_stage *format;
	struct stage stage;
};

static struct source complete_source(void *context, struct coverage *coverage)
{
	const struct completion *const completion = context;

	return completion->format->complete(&completion->stage, coverage);
}

static bool reduce_partition(struct worker *worker, void *context, struct span description,
			     struct error *error)
{
	struct pipeline *const pipeline = context;
	struct span spills;
	const struct stage stage = enter_stage(pipeline, worker, &spills);
	struct completion completion = { &pipeline->stages.fold,
					 { pipeline->stages.fold_context,
					   .problems = stage.problems } };
	struct partition_task task;

	memcpy(&task, description.data, sizeof(task));
	pipeline->partition.complete = complete_source;
	pipeline->partition.context = &completion;

	struct partition_slice slice = { (uint32_t)task.partition, 0,
					 partition_slices(task.directory_bytes) };

	for (; slice.index < slice.count; slice.index++)
		if (!partition_open(&pipeline->partition, worker->spool.spools, spills, slice,
				    error) ||
		    !reduce_slice(worker, pipeline, &stage, error))
			return false;
	return worker_commit(worker, error);
}

static void receive_slice(void *receiver, struct span message)
{
	struct pipeline *const pipeline = receiver;
	struct finished_slice slice;

	memcpy(&slice, message.data, sizeof(slice));
	*vector_push(&pipeline->segments) = slice.segment;
	totals_add(&pipeline->totals, &slice.totals);
}

bool pipeline_reduce(struct pipeline *pipeline, const struct reduce_stage *stage, void *context,
		     struct span shared, struct totals *totals, struct error *error)
{
	const struct pass pass = {
		.job = { .run = reduce_partition, .step = STEP_REDUCE },
		.shared = shared,
		.activity = "merging",
		.noun = "partitions",
		.receive = receive_slice,
	};
	const struct span spills = { (const char *)pipeline->spills.items,
				     pipeline->spills.count * sizeof(struct extent) };
	struct task_list partitions = { 0 };

	for (uint32_t partition = 0; partition < pipeline->partition_count; partition++) {
		const struct partition_task task = { partition,
						     pipeline->loads[partition].directories };

		if (task.directory_bytes == 0)
			continue;
		buffer_add_object(&partitions.descriptions, task);
		tasks_end(&partitions, pipeline->loads[partition].sources + task.directory_bytes);
	}
	pipeline->stages = pipeline->completing;
	pipeline->stages.reduce = *stage;
	pipeline->stages.reduce_context = context;
	pipeline->segments.count = 0;
	pipeline->totals = (struct totals){ 0 };

	const bool ok = run_pass(pipeline, pass, spills, &partitions, error);

	tasks_free(&partitions);
	*totals = pipeline->totals;
	return ok;
}

struct index_walk pipeline_walk(const struct pipeline *pipeline, struct error *error)
{
	return index_open(pool_spools(pipeline->pool), &pipeline->segments,
			  pipeline->fold.ignore_case, error);
}

void pipeline_stop(struct pipeline *pipeline)
{
	if (!pipeline)
		return;
	pool_stop(pipeline->pool);
	vector_free(&pipeline->spills);
	vector_free(&pipeline->segments);
	memory_free(pipeline->loads);
	memory_free(pipeline);
}
