/* The pipeline that every command spills: fold, spill, reduce, emit.
 *
 * A command supplies the stages, which know the file formats, and calls the passes in order,
 * looking at the problems in between. All stages run in the workers. The coordinator holds
 * neither coverage data nor a list of the sources. See docs/architecture.md. */
#ifndef COVFOLD_ENGINE_PIPELINE_H
#define COVFOLD_ENGINE_PIPELINE_H

#include "base/output.h"
#include "engine/index.h"
#include "engine/pool/pool.h"
#include "model/fold.h"
#include "model/group.h"

/* What a stage has to work with. */
struct stage {
	void *context;      /* the worker's own copy, as it was at pipeline_start() */
	struct span shared; /* as given to pipeline_fold() or pipeline_reduce() */
	problem_list *problems;
};

struct pipeline_stages {
	void *context;

	/* Adds one unit to the worker's table. It may append a reply for the coordinator. */
	void (*read)(const struct stage *stage, struct span unit, struct fold *fold,
		     struct buffer *reply);

	/* Called once for each path, with all of its data, to edit as it likes. Sources that are
	 * left with no record are dropped. It may append a note for the index. */
	void (*finish)(const struct stage *stage, struct source_group *group, struct buffer *note);

	/* Appends the source's part of the first text. NULL if that is not wanted. */
	void (*format)(const struct stage *stage, const struct source *source, struct buffer *out);

	/* As in struct job and struct pass. Both may be NULL. */
	void (*release)(void *context);
	uint64_t (*estimate_memory)(struct span unit);

	/* Hints that a unit will soon be read, or a path finished. Both may be NULL. */
	void (*prefetch_unit)(struct span unit);
	void (*prefetch_path)(void *context, struct span path, struct arena *arena);
};

/* Makes the other texts, from the sum of a path's tests. */
struct extra_texts {
	void (*format)(const void *context, uint32_t text, const struct source *sum,
		       const struct totals *totals, struct buffer *out); /* may be NULL */
	const void *context;
};

/* Gets each reply exactly once, in no particular order. */
struct reply_handler {
	void (*receive)(void *receiver, struct span reply);
	void *receiver;
};

struct pipeline_options {
	struct pool_options pool;
	struct pipeline_stages stages;
	struct extra_texts extra_texts;
	const char *unit_noun; /* for progress: "objects" */
	bool ignore_case;      /* paths that differ only in case are one source */
	size_t table_budget;   /* the most that a table may take, even with memory to spare */
};

/* Starts the pool; NULL on failure. */
struct pipeline *pipeline_start(const struct pipeline_options *options, struct error *error);

/* For passes of the command's own, such as a scan. */
struct pool *pipeline_pool(const struct pipeline *pipeline);

/* Reads the units into spills. Each description begins with a path and a NUL. `replies` may be
 * NULL if there are none. */
bool pipeline_fold(struct pipeline *pipeline, const struct task_list *units, struct span shared,
		   const struct reply_handler *replies, struct error *error);

/* Folds the spills, then finishes and formats each source. */
bool pipeline_reduce(struct pipeline *pipeline, struct span shared, struct totals *totals,
		     struct error *error);

/* After the reduce: calls `visit` for each source, by path. */
bool pipeline_walk(const struct pipeline *pipeline,
		   void (*visit)(void *visitor, const struct index_entry *entry), void *visitor,
		   struct error *error);

enum { NO_TEXT = TEXTS };

/* What goes into one output. */
struct emission {
	struct extent head; /* these two lie in the coordinator's spool, and may be empty */
	struct extent tail;
	uint32_t text; /* of each source, by path, in between; or NO_TEXT */

	/* NULL for all the sources. */
	bool (*wants)(const void *context, struct span path);
	const void *context;
};

/* `output` is as for emit(). */
bool pipeline_emit(struct pipeline *pipeline, const struct emission *emission,
		   struct output *output, struct error *error);

/* Stops the pool and frees the pipeline, which may be NULL. */
void pipeline_stop(struct pipeline *pipeline);

#endif
