#include "engine/pipeline.h"

#include "base/cursor.h"
#include "engine/emit.h"
#include "engine/partition.h"
#include "engine/pool/worker.h"
#include "system/probe.h"

/* Enough for stealing to even out partitions of unequal size. */
enum { FEWEST_PARTITIONS = 64, PARTITIONS_PER_WORKER = 8 };

/* A message from the fold pass is this, and then a reply or the load of each partition. */
struct fold_message {
	struct extent spill; /* its table of contents; empty for a reply */
};

/* The reduce pass's `shared` is the size of the list of spills, that list, and what the stages get.
 * A task is this: */
struct partition_task {
	uint64_t partition;
	uint64_t directory_bytes;
};

/* And a message is this, for one slice. */
struct finished_slice {
	struct extent segment;
	struct totals totals;
	uint64_t text_sizes[TEXTS];
};

struct pipeline {
	struct pipeline_options options;
	uint32_t partition_count;

	/* Each worker's own */
	struct fold fold;
	struct partition_reader partition;
	struct arena source_arena;
	struct buffer note;

	/* The coordinator's */
	struct pool *pool;
	const struct reply_handler *replies;
	extent_list spills;
	struct partition_load *loads; /* by partition */
	extent_list segments;
	struct totals totals;
	uint64_t text_sizes[TEXTS];
};

/* A unit that is being read. */
struct folding {
	struct pipeline *pipeline;
	struct worker *worker;
	struct error *error;
	bool ok;
	bool spilled;
};

struct pipeline *pipeline_start(const struct pipeline_options *options, struct error *error)
{
	struct pipeline *const pipeline = memory_new(1, sizeof(*pipeline));
	const uint64_t workers = budget_workers(&options->pool.budget, 0, options->pool.workers);

	pipeline->options = *options;
	pipeline->fold.ignore_case = options->ignore_case;
	pipeline->partition_count =
		(uint32_t)larger_of(FEWEST_PARTITIONS, workers * PARTITIONS_PER_WORKER);
	pipeline->loads = memory_new(pipeline->partition_count, sizeof(struct partition_load));
	pipeline->pool = pool_start(&options->pool, error);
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
	const struct pipeline_stages *const stages = &pipeline->options.stages;

	fold_clear(&pipeline->fold);
	partition_reader_free(&pipeline->partition);
	arena_free(&pipeline->source_arena);
	buffer_free(&pipeline->note);
	if (stages->release)
		stages->release(stages->context);
}

static bool spill(struct worker *worker, void *context, struct error *error)
{
	struct pipeline *const pipeline = context;
	struct fold_message message;

	if (pipeline->fold.sources.count == 0)
		return true;
	PROBE(spill, fold_memory(&pipeline->fold));
	trace_begin(worker->is_short || fold_memory(&pipeline->fold) > memory_left()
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

/* A table never takes more than it leaves, which is then enough to write it out. */
static bool table_is_full(const struct pipeline *pipeline)
{
	return fold_memory(&pipeline->fold) >
	       smaller_of(pipeline->options.table_budget, memory_left());
}

/* The run counts only with the commit at the end of the unit. */
static bool pause_unit(void *owner)
{
	struct folding *const folding = owner;

	folding->ok = folding->ok && worker_attend(folding->worker, folding->error);
	if (folding->ok && table_is_full(folding->pipeline)) {
		folding->ok = spill(folding->worker, folding->pipeline, folding->error);
		folding->spilled = true;
	}
	return folding->ok;
}

static bool fold_unit(struct worker *worker, void *context, struct span unit, struct error *error)
{
	struct pipeline *const pipeline = context;
	const struct pipeline_stages *const stages = &pipeline->options.stages;
	const struct stage stage = { stages->context, worker->shared, &worker->problems };
	const struct fold_message reply = { 0 };
	struct folding folding = { pipeline, worker, error, true, false };

	pipeline->fold.pause = pause_unit;
	pipeline->fold.owner = &folding;
	PROBE(unit_start, unit.data);
	stages->read(&stage, unit, &pipeline->fold, &worker->scratch);
	PROBE(unit_end, unit.data);
	trace_add(FIGURE_MEMORY, memory_in_use());
	pipeline->fold.owner = NULL;
	if (!folding.ok)
		return false;
	if (worker->scratch.size > 0)
		worker_send(worker, SPAN_OF_OBJECT(reply), buffer_span(&worker->scratch));
	return !(folding.spilled || table_is_full(pipeline)) || worker_commit(worker, error);
}

static void prefetch_unit(void *context, struct span unit)
{
	((const struct pipeline *)context)->options.stages.prefetch_unit(unit);
}

static void receive_from_fold(void *receiver, struct span message)
{
	struct pipeline *const pipeline = receiver;

	struct cursor cursor = cursor_over(message);
	struct fold_message head;

	cursor_copy_object(&cursor, head);
	if (head.spill.size == 0) {
		pipeline->replies->receive(pipeline->replies->receiver,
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

bool pipeline_fold(struct pipeline *pipeline, const struct task_list *units, struct span shared,
		   const struct reply_handler *replies, struct error *error)
{
	const struct pass pass = {
		.job = { .run = fold_unit,
			 .flush = spill,
			 .prefetch = pipeline->options.stages.prefetch_unit ? prefetch_unit : NULL,
			 .release = release,
			 .context = pipeline,
			 .step = STEP_UNIT },
		.shared = shared,
		.activity = "reading",
		.noun = pipeline->options.unit_noun,
		.tasks_are_files = true,
		.estimate_memory = pipeline->options.stages.estimate_memory,
		.receive = receive_from_fold,
		.receiver = pipeline,
	};

	pipeline->replies = replies;
	return pool_run(pipeline->pool, &pass, units, error);
}

static void format_group(const struct pipeline_options *options, const struct stage *stage,
			 const struct source_group *group, struct spool *spool,
			 struct index_entry *entry)
{
	const struct source sum = group_sum(group);

	entry->totals = group_totals(group, &sum);
	for (uint32_t text = 0; text < TEXTS; text++) {
		const uint64_t start = spool_position(spool);

		for (size_t i = 0; text == 0 && options->stages.format && i < group->count; i++)
			options->stages.format(stage, &group->sources[i], &spool->pending);
		if (text > 0 && options->extra_texts.format)
			options->extra_texts.format(options->extra_texts.context, text, &sum,
						    &entry->totals, &spool->pending);
		entry->texts[text] = spool_since(spool, start);
	}
}

/* The slice's segment grows in the worker's scratch. */
static void reduce_group(struct worker *worker, struct pipeline *pipeline,
			 const struct stage *stage, struct source_group *group,
			 struct finished_slice *slice)
{
	if (pipeline->options.ignore_case)
		group_restore_spelling(group);

	struct index_entry entry = { .path = group->sources->key.path };

	pipeline->note.size = 0;
	trace_begin_named(STEP_FILTER, entry.path);
	pipeline->options.stages.finish(stage, group, &pipeline->note);
	trace_end();
	entry.note = buffer_span(&pipeline->note);
	group_drop_empty(group);
	if (group->count > 0)
		format_group(&pipeline->options, stage, group, &worker->spool, &entry);
	else if (entry.note.size == 0)
		return;
	index_encode(&entry, &worker->scratch);
	totals_add(&slice->totals, &entry.totals);
	for (uint32_t text = 0; text < TEXTS; text++)
		slice->text_sizes[text] += entry.texts[text].size;
}

static bool reduce_slice(struct worker *worker, struct pipeline *pipeline, struct span shared,
			 struct error *error)
{
	const struct pipeline_stages *const stages = &pipeline->options.stages;
	const struct stage stage = { stages->context, shared, &worker->problems };
	struct finished_slice slice = { 0 };

	worker->scratch.size = 0;
	while (partition_has_more(&pipeline->partition)) {
		struct source_group group;
		uint64_t need;
		const struct span path = partition_peek(&pipeline->partition, &need);

		if (stages->prefetch_path && prefetch_pays(&worker->prefetch))
			for (struct span soon;
			     partition_prefetch(&pipeline->partition, PREFETCH_DEPTH, &soon);)
				stages->prefetch_path(stages->context, soon,
						      &pipeline->source_arena);
		worker_begin(worker, path, need);

		arena_reset(&pipeline->source_arena);
		if (!partition_next(&pipeline->partition, worker->spool.spools,
				    &pipeline->source_arena, &group, error))
			return false;
		reduce_group(worker, pipeline, &stage, &group, &slice);
		if (!spool_drain(&worker->spool, error))
			return false;
	}
	slice.segment = spool_add(&worker->spool, buffer_span(&worker->scratch));
	if (slice.segment.size > 0)
		worker_send(worker, SPAN_OF_OBJECT(slice), SPAN(""));
	return true;
}

static bool reduce_partition(struct worker *worker, void *context, struct span description,
			     struct error *error)
{
	struct pipeline *const pipeline = context;
	struct cursor shared = cursor_over(worker->shared);
	struct partition_task task;
	size_t spills_size;

	memcpy(&task, description.data, sizeof(task));
	cursor_copy_object(&shared, spills_size);

	const struct span spills = cursor_take(&shared, spills_size);
	const struct span for_stages = cursor_take(&shared, shared.left);
	struct partition_slice slice = { (uint32_t)task.partition, 0,
					 partition_slices(task.directory_bytes) };

	for (; slice.index < slice.count; slice.index++)
		if (!partition_open(&pipeline->partition, worker->spool.spools, spills, slice,
				    error) ||
		    !reduce_slice(worker, pipeline, for_stages, error))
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
	for (uint32_t text = 0; text < TEXTS; text++)
		pipeline->text_sizes[text] += slice.text_sizes[text];
}

bool pipeline_reduce(struct pipeline *pipeline, struct span shared, struct totals *totals,
		     struct error *error)
{
	const struct span spills = { (const char *)pipeline->spills.items,
				     pipeline->spills.count * sizeof(struct extent) };
	struct task_list partitions = { 0 };
	struct buffer orders = { 0 };

	buffer_add_object(&orders, spills.size);
	buffer_add(&orders, spills);
	buffer_add(&orders, shared);
	for (uint32_t partition = 0; partition < pipeline->partition_count; partition++) {
		const struct partition_task task = { partition,
						     pipeline->loads[partition].directories };

		if (task.directory_bytes == 0)
			continue;
		buffer_add_object(&partitions.descriptions, task);
		tasks_end(&partitions, pipeline->loads[partition].sources + task.directory_bytes);
	}

	const struct pass pass = {
		.job = { .run = reduce_partition,
			 .release = release,
			 .context = pipeline,
			 .step = STEP_REDUCE },
		.shared = buffer_span(&orders),
		.activity = "merging",
		.noun = "partitions",
		.receive = receive_slice,
		.receiver = pipeline,
	};
	const bool ok = pool_run(pipeline->pool, &pass, &partitions, error);

	tasks_free(&partitions);
	buffer_free(&orders);
	*totals = pipeline->totals;
	return ok;
}

static bool open_index(const struct pipeline *pipeline, struct index_walk *walk,
		       struct error *error)
{
	return index_open(walk, pool_spools(pipeline->pool), &pipeline->segments,
			  pipeline->options.ignore_case, error);
}

bool pipeline_walk(const struct pipeline *pipeline,
		   void (*visit)(void *visitor, const struct index_entry *entry), void *visitor,
		   struct error *error)
{
	const struct index_entry *entry;
	struct index_walk walk;
	bool ok = open_index(pipeline, &walk, error);

	while (ok && (ok = index_next(&walk, &entry, error)) && entry)
		visit(visitor, entry);
	index_close(&walk);
	return ok;
}

/* An emission on its way out. */
struct emitter {
	const struct emission *emission;
	struct index_walk walk;
	bool past_head;
	bool past_sources;
	uint64_t size;
};

static bool is_wanted(const struct emission *emission, const struct index_entry *entry)
{
	return !emission->wants || emission->wants(emission->context, entry->path);
}

static void measure_text(void *visitor, const struct index_entry *entry)
{
	struct emitter *const emitter = visitor;

	if (is_wanted(emitter->emission, entry))
		emitter->size += entry->texts[emitter->emission->text].size;
}

static bool next_text(void *context, struct extent *extent, struct error *error)
{
	struct emitter *const emitter = context;
	const struct emission *const emission = emitter->emission;
	const struct index_entry *entry = NULL;

	if (!emitter->past_head) {
		emitter->past_head = true;
		*extent = emission->head;
		return true;
	}
	if (emitter->past_sources)
		return spools_fail_damaged(emitter->walk.spools, error);
	do {
		if (emission->text != NO_TEXT && !index_next(&emitter->walk, &entry, error))
			return false;
	} while (entry && !is_wanted(emission, entry));
	emitter->past_sources = !entry;
	*extent = entry ? entry->texts[emission->text] : emission->tail;
	return true;
}

bool pipeline_emit(struct pipeline *pipeline, const struct emission *emission,
		   struct output *output, struct error *error)
{
	struct emitter emitter = { emission, .size = emission->head.size + emission->tail.size };

	if (emission->wants && !pipeline_walk(pipeline, measure_text, &emitter, error))
		return false;
	if (!emission->wants && emission->text != NO_TEXT)
		emitter.size += pipeline->text_sizes[emission->text];

	const bool ok = spool_flush(pool_spool(pipeline->pool), error) &&
			open_index(pipeline, &emitter.walk, error) &&
			emit(pipeline->pool, &(struct text){ emitter.size, next_text, &emitter },
			     output, error);

	index_close(&emitter.walk);
	return ok;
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
