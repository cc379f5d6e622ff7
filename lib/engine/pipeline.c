#include "engine/pipeline.h"

#include "engine/emit.h"

#include "engine/run.h"
#include "engine/worker.h"

/* Enough for stealing to even out shards of unequal size. */
enum { FEWEST_SHARDS = 64, SHARDS_PER_WORKER = 8 };

/* A message from the reduce pass is this and then the path. */
struct finished_source {
	struct extent text;
	struct totals totals;
};

struct index_entry {
	struct span path;
	struct finished_source finished;
};

/* The first byte of a message from the fold pass. */
#define SEGMENT SPAN("S")
#define REPLY SPAN("R")

struct pipeline {
	struct pipeline_options options;
	uint32_t shard_count;

	/* Each worker's own */
	struct fold fold;
	struct shard_reader shard;
	struct arena source_arena;

	/* The coordinator's */
	struct pool *pool;
	const struct reply_handler *replies;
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
	const struct stage stage = { stages->context, worker->shared, &worker->problems };

	stages->read(&stage, unit, &pipeline->fold, &worker->scratch);
	if (worker->scratch.size > 0)
		worker_send(worker, REPLY, buffer_span(&worker->scratch));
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
		worker_send(worker, SEGMENT, SPAN_OF_OBJECT(segments.items[i]));
	vector_free(&segments);
	fold_clear(&pipeline->fold);
	return ok;
}

static void receive_from_fold(void *receiver, struct span message)
{
	struct pipeline *const pipeline = receiver;

	if (span_skip(&message, SEGMENT))
		memcpy(vector_push(&pipeline->segments), message.data, sizeof(struct segment));
	else if (span_skip(&message, REPLY))
		pipeline->replies->receive(pipeline->replies->receiver, message);
}

bool pipeline_fold(struct pipeline *pipeline, const struct task_list *units, struct span shared,
		   const struct reply_handler *replies, struct error *error)
{
	const struct pass pass = {
		.job = { .run = fold_unit, .seal = spill, .context = pipeline },
		.shared = shared,
		.activity = "reading",
		.noun = pipeline->options.unit_noun,
		.tasks_are_files = true,
		.receive = receive_from_fold,
		.receiver = pipeline,
	};

	pipeline->replies = replies;
	return pool_run(pipeline->pool, &pass, units, error);
}

static bool reduce_group(struct worker *worker, const struct pipeline_stages *stages,
			 struct source_group *group, struct error *error)
{
	const struct stage stage = { stages->context, worker->shared, &worker->problems };
	const uint64_t start = spool_position(&worker->spool);

	stages->finish(&stage, group);
	group_drop_empty(group);
	if (group->count == 0)
		return true;
	for (size_t i = 0; stages->format && i < group->count; i++)
		stages->format(&stage, &group->sources[i], &worker->spool.pending);

	const struct source sum = group_sum(group);
	const struct finished_source finished = { spool_since(&worker->spool, start),
						  source_totals(&sum) };

	worker_send(worker, SPAN_OF_OBJECT(finished), sum.key.path);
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
		struct source_group group;

		arena_reset(&pipeline->source_arena);
		if (!shard_next(&pipeline->shard, spools, &pipeline->source_arena, &group, error) ||
		    !reduce_group(worker, &pipeline->options.stages, &group, error))
			return false;
	}
	return true;
}

static void receive_source(void *receiver, struct span message)
{
	struct pipeline *const pipeline = receiver;
	struct index_entry *const entry = vector_push(&pipeline->index);

	memcpy(&entry->finished, message.data, sizeof(entry->finished));
	entry->path =
		arena_copy(&pipeline->index_arena, span_after(message, sizeof(entry->finished)));
	totals_add(&pipeline->totals, &entry->finished.totals);
}

static int compare_index_entries(const void *left, const void *right)
{
	return span_compare(((const struct index_entry *)left)->path,
			    ((const struct index_entry *)right)->path);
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

bool pipeline_reduce(struct pipeline *pipeline, struct span shared, struct totals *totals,
		     struct error *error)
{
	const struct pass pass = {
		.job = { .run = reduce_shard, .context = pipeline },
		.shared = shared,
		.activity = "merging",
		.noun = "shards",
		.receive = receive_source,
		.receiver = pipeline,
	};
	struct task_list shards = { 0 };

	make_shard_tasks(&pipeline->segments, &shards);

	const bool ok = pool_run(pipeline->pool, &pass, &shards, error);

	tasks_free(&shards);
	vector_sort(&pipeline->index, compare_index_entries);
	*totals = pipeline->totals;
	return ok;
}

void pipeline_list(const struct pipeline *pipeline, source_totals_list *list)
{
	for (size_t i = 0; i < pipeline->index.count; i++) {
		const struct index_entry *const entry = &pipeline->index.items[i];

		*vector_push(list) = (struct source_totals){ entry->path, entry->finished.totals };
	}
}

bool pipeline_emit(struct pipeline *pipeline, struct span head, struct output *output, bool gzip,
		   struct error *error)
{
	extent_list text = { 0 };

	for (size_t i = 0; i < pipeline->index.count; i++)
		*vector_push(&text) = pipeline->index.items[i].finished.text;

	const bool ok = emit(pipeline->pool, head, &text, output, gzip, error);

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
