/* The pipeline that every command runs: fold, spill, reduce, emit.
 *
 * A command supplies the stages, which know the file formats, and calls the passes in order,
 * looking at the problems in between. All stages run in the workers. The coordinator holds only
 * an index of the finished sources, and never coverage data. See docs/architecture.md. */
#ifndef COVFOLD_ENGINE_PIPELINE_H
#define COVFOLD_ENGINE_PIPELINE_H

#include "base/output.h"
#include "engine/pool.h"
#include "model/fold.h"

struct pipeline_stages {
	/* Each worker has its own copy of this, as it was at pipeline_start(). */
	void *context;

	/* Adds one unit to the worker's table. `shared` is as given to pipeline_fold(). */
	void (*read)(void *context, struct span shared, struct span unit, struct fold *fold,
		     problem_list *problems);

	/* Called once for each source, with all of its data. It may edit the source, using
	 * `arena`. A source that is left with no record is dropped. */
	void (*finish)(void *context, struct source *source, struct arena *arena,
		       problem_list *problems);

	/* Appends the source's part of the output. */
	void (*format)(void *context, const struct source *source, struct buffer *out);
};

struct pipeline_options {
	struct pool_options pool;
	struct pipeline_stages stages;
	const char *unit_noun; /* for progress: "objects" */
	size_t table_budget;   /* a worker spills once its table takes more bytes than this */
};

/* Starts the pool; NULL on failure. */
struct pipeline *pipeline_start(const struct pipeline_options *options, struct error *error);

/* For passes of the command's own, such as a scan. */
struct pool *pipeline_pool(const struct pipeline *pipeline);

/* Reads the units into runs. Each description begins with a path and a NUL. */
bool pipeline_fold(struct pipeline *pipeline, const struct task_list *units, struct span shared,
		   struct error *error);

/* Folds the runs, then finishes and formats each source. */
bool pipeline_reduce(struct pipeline *pipeline, struct totals *totals, struct error *error);

/* Writes the sources in the order of their keys. `output` is as for emit(). */
bool pipeline_emit(struct pipeline *pipeline, struct output *output, bool gzip,
		   struct error *error);

/* Stops the pool and frees the pipeline, which may be NULL. */
void pipeline_stop(struct pipeline *pipeline);

#endif
