/* The pipeline that every command runs: fold, spill, reduce.
 *
 * The caller supplies the stages, which know the file formats, calls the passes in order, and
 * checks the problems between them. All stages run in the workers. The coordinator holds neither
 * coverage data nor a list of the sources. See docs/architecture.md.
 *
 * Each worker has its own copy of a stage's `context`, made when it was forked. Data that is newer
 * than the fork must travel in the pass's `shared` bytes. */
#ifndef COVFOLD_ENGINE_PIPELINE_H
#define COVFOLD_ENGINE_PIPELINE_H

#include "engine/index.h"
#include "engine/pool/pool.h"
#include "engine/spill.h"
#include "model/fold.h"
#include "model/group.h"

/* The arguments common to every call of a stage. */
struct stage {
	void *context;
	struct span shared; /* as given to pipeline_reduce() */
	problem_list *problems;
};

/* How the units of one input format are read. Only `read` must be set among the functions. */
struct fold_stage {
	const char *noun;    /* what a unit is, for progress: "objects" */
	size_t table_budget; /* the most that a fold table may take, even with memory to spare */

	/* Adds one unit to the worker's table. It may append a reply for the coordinator. */
	void (*read)(const struct stage *stage, struct span unit, struct fold *fold,
		     struct buffer *reply);

	/* In the coordinator: gets each reply exactly once, in no particular order. */
	void (*receive)(void *context, struct span reply);

	/* For the one format whose `read` adds references: in the reduce, returns the source that a
	 * coverage makes with them. It lives in the coverage's arena. */
	struct source (*complete)(const struct stage *stage, struct coverage *coverage);

	/* As in struct job and struct pass. */
	void (*release)(void *context);
	void (*prefetch)(struct span unit);
	uint64_t (*estimate_memory)(struct span unit);
};

/* The result for one path. A path with no totals and no note is left out of the index. */
struct finished_source {
	struct totals totals; /* 0 to begin with */
	struct buffer *note;  /* for the index; empty to begin with */
	struct spool *spool;  /* for longer text, whose extent the note can hold */
};

/* What is done with each path. Only `finish` must be set. */
struct reduce_stage {
	/* Called once for each path, with all of its data, which it may edit. A failure ends the
	 * run. */
	bool (*finish)(const struct stage *stage, struct source_group *group,
		       struct finished_source *result, struct error *error);

	void (*release)(void *context); /* as in struct job */

	/* A hint that this path will soon be finished. */
	void (*prefetch)(void *context, struct span path, struct arena *arena);
};

/* Starts the pool; NULL on failure. With `ignore_case`, paths that differ only in case are one
 * source. */
struct pipeline *pipeline_start(const struct pool_options *options, bool ignore_case,
				struct error *error);

/* For other passes, such as a scan. */
struct pool *pipeline_pool(const struct pipeline *pipeline);

/* Reads the units into spills. Each description begins with a path and a NUL. Call it once for
 * each input format. */
bool pipeline_fold(struct pipeline *pipeline, const struct fold_stage *stage, void *context,
		   const struct task_list *units, struct error *error);

/* After the fold, in the coordinator: calls `visit` once for each path, in no particular order.
 * `sides` has the bit 1 << side for each side with data. If case is ignored, the paths are in lower
 * case. */
bool pipeline_list_sides(const struct pipeline *pipeline,
			 void (*visit)(void *context, struct span path, uint32_t sides),
			 void *context, struct error *error);

/* The same, for only the paths that have data on the main side. */
bool pipeline_list_paths(const struct pipeline *pipeline,
			 void (*visit)(void *context, struct span path), void *context,
			 struct error *error);

/* The same, for each test name on the main side. A name may come many times. */
bool pipeline_list_tests(const struct pipeline *pipeline,
			 void (*visit)(void *context, struct span test), void *context,
			 struct error *error);

/* After the fold, in the coordinator: files the data under the keys that the editor makes. */
bool pipeline_edit_keys(struct pipeline *pipeline, const struct key_editor *editor,
			struct error *error);

/* Adds up the spills, finishes each path, and builds the index. It may be done again, in
 * place of the first time. */
bool pipeline_reduce(struct pipeline *pipeline, const struct reduce_stage *stage, void *context,
		     struct span shared, struct totals *totals, struct error *error);

/* Starts a walk over the index. Call it after the reduce. */
struct index_walk pipeline_walk(const struct pipeline *pipeline, struct error *error);

/* Stops the pool and frees the pipeline, which may be NULL. */
void pipeline_stop(struct pipeline *pipeline);

#endif
