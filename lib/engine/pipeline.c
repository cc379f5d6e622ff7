#include "engine/pipeline.h"

#include "engine/emit.h"
#include "engine/piece.h"
#include "engine/run.h"
#include "engine/worker.h"

/* Enough for stealing to even out shards of unequal size. */
enum { FEWEST_SHARDS = 64, SHARDS_PER_WORKER = 8 };

/* A message from the reduce pass is this and then the key. */
struct finished_source {
	struct extent text;
	struct totals totals;
};

struct index_entry {
	struct source_key key;
	struct extent text;
};

struct pipeline {
	struct pipeline_options options;
	uint32_t shard_count;

	/* Each worker's own */
	struct fold fold;
	struct shard_reader shard;
	struct arena source_arena;

	/* The coordinator's */
	struct pool *pool;
	segment_list segments;
	VECTOR(struct index_entry) index;
	struct arena index_arena;
	struct totals totals;
};

struct pipeline *pipeline_start(const struct pipeline_options *options, struct error *error)
{
	struct pipeline *const pipeline = memory_new(1, sizeof(*pipeline));

	pipeline->options = *options;
	pipeline->shard_count = (uint32_t)larger_of(FEWEST_SHARDS, (uint64_t)options->pool.workers *
									   SHARDS_PER_WORKER);
	pipeline->pool = pool_start(&options->pool, error);
	if (pipeline->pool)
		return pipeline;
	free(pipeline);
	return NULL;
}

struct pool *pipeline_pool(const struct pipeline *pipeline)
{
	return pipeline->pool;
}

static bool fold_unit(struct worker *worker, void *context, struct span unit, struct error *error)
{
	struct pipeline *const pipeline = context;
	const struct pipeline_stages *const stages = &pipeline->options.stages;

	stages->read(stages->context, worker->shared, unit, &pipeline->fold, &worker->problems);
	return fold_memory(&pipeline->fold) <= pipeline->options.table_budget ||
	       worker_commit(worker, error);
}

static bool spill(struct worker *worker, void *context, struct error *error)
{
	struct pipeline *const pipeline = context;
	segment_list segments = { 0 };
	const bool ok =
		run_write(&pipeline->fold, pipeline->shard_count, &worker->spool, &segments, error);

	for (size_t i = 0; i < segments.count; i++)
		worker_send(worker, SPAN_OF_OBJECT(segments.items[i]), SPAN(""));
	vector_free(&segments);
	fold_clear(&pipeline->fold);
	return ok;
}

static void receive_segment(void *receiver, struct span message)
{
	struct pipeline *const pipeline = receiver;

	memcpy(vector_push(&pipeline->segments), message.data, sizeof(struct segment));
}

bool pipeline_fold(struct pipeline *pipeline, const struct task_list *units, struct span shared,
		   struct error *error)
{
	const struct pass pass = {
		.job = { .run = fold_unit, .seal = spill, .context = pipeline },
		.shared = shared,
		.activity = "reading",
		.noun = pipeline->options.unit_noun,
		.tasks_are_files = true,
		.receive = receive_segment,
		.receiver = pipeline,
	};

	return pool_run(pipeline->pool, &pass, units, error);
}

static bool finish_source(struct worker *worker, const struct pipeline_stages *stages,
			  const struct coverage *coverage, struct error *error)
{
	const uint64_t start = spool_position(&worker->spool);
	struct source source = coverage_to_source(coverage);

	stages->finish(stages->context, &source, coverage->arena, &worker->problems);
	if (source_is_empty(&source))
		return true;
	stages->format(stages->context, &source, &worker->spool.pending);

	const struct finished_source finished = { spool_since(&worker->spool, start),
						  source_totals(&source) };

	worker->scratch.size = 0;
	key_encode(&source.key, &worker->scratch);
	worker_send(worker, SPAN_OF_OBJECT(finished), buffer_span(&worker->scratch));
	return spool_drain(&worker->spool, error);
}

static bool reduce_shard(struct worker *worker, void *context, struct span task,
			 struct error *error)
{
	struct pipeline *const pipeline = context;
	const struct spools *const spools = worker->spool.spools;

	if (!shard_open(&pipeline->shard, spools, task, error))
		return false;
	while (shard_has_more(&pipeline->shard)) {
		arena_reset(&pipeline->source_arena);

		const struct coverage *const coverage =
			shard_next(&pipeline->shard, spools, &pipeline->source_arena, error);

		if (!coverage || !finish_source(worker, &pipeline->options.stages, coverage, error))
			return false;
	}
	return true;
}

static void receive_source(void *receiver, struct span message)
{
	struct pipeline *const pipeline = receiver;
	struct finished_source finished;
	struct cursor key = cursor_over(
		arena_copy(&pipeline->index_arena, span_after(message, sizeof(finished))));

	memcpy(&finished, message.data, sizeof(finished));
	*vector_push(&pipeline->index) = (struct index_entry){ key_decode(&key), finished.text };
	totals_add(&pipeline->totals, &finished.totals);
}

static int compare_segments(const void *left, const void *right)
{
	return compare_numbers(((const struct segment *)left)->shard,
			       ((const struct segment *)right)->shard);
}

static void make_shard_tasks(segment_list *segments, struct task_list *tasks)
{
	vector_sort(segments, compare_segments);
	for (size_t i = 0; i < segments->count;) {
		const uint64_t shard = segments->items[i].shard;
		uint64_t size = 0;

		for (; i < segments->count && segments->items[i].shard == shard; i++) {
			buffer_add_object(&tasks->descriptions, segments->items[i].directory);
			size += segments->items[i].size;
		}
		tasks_end(tasks, size);
	}
}

bool pipeline_reduce(struct pipeline *pipeline, struct totals *totals, struct error *error)
{
	const struct pass pass = {
		.job = { .run = reduce_shard, .context = pipeline },
		.activity = "merging",
		.noun = "shards",
		.receive = receive_source,
		.receiver = pipeline,
	};
	struct task_list shards = { 0 };

	make_shard_tasks(&pipeline->segments, &shards);

	const bool ok = pool_run(pipeline->pool, &pass, &shards, error);

	tasks_free(&shards);
	*totals = pipeline->totals;
	return ok;
}

static int compare_index_entries(const void *left, const void *right)
{
	return source_key_compare(&((const struct index_entry *)left)->key,
				  &((const struct index_entry *)right)->key);
}

bool pipeline_emit(struct pipeline *pipeline, struct output *output, bool gzip, struct error *error)
{
	extent_list text = { 0 };

	vector_sort(&pipeline->index, compare_index_entries);
	for (size_t i = 0; i < pipeline->index.count; i++)
		*vector_push(&text) = pipeline->index.items[i].text;

	const bool ok = emit(pipeline->pool, &text, output, gzip, error);

	vector_free(&text);
	return ok;
}

void pipeline_stop(struct pipeline *pipeline)
{
	if (!pipeline)
		return;
	pool_stop(pipeline->pool);
	fold_clear(&pipeline->fold);
	shard_reader_free(&pipeline->shard);
	arena_free(&pipeline->source_arena);
	vector_free(&pipeline->segments);
	vector_free(&pipeline->index);
	arena_free(&pipeline->index_arena);
	free(pipeline);
}
