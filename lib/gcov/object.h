/* One compiled object while its counts files are added up: the sums of its lines and functions.
 *
 * Each counts file is solved by itself, as loops are not linear in the counters. Only functions
 * that ran cost anything. Nothing reaches a fold table until the end, so a failure on the
 * way leaves no trace there. Everything lives in the arena. */
#ifndef COVFOLD_GCOV_OBJECT_H
#define COVFOLD_GCOV_OBJECT_H

#include "gcov/counts.h"
#include "gcov/line_count.h"
#include "model/fold.h"

struct object_function {
	struct flow flow; /* its graph is there after object_prepare(), its counts if it ran */
	const bool *exceptional; /* as from graph_exceptional_blocks(), if there are tallies */
	uint64_t calls;          /* over all counts files */
	bool ran;                /* in the latest one */
};

struct object_record {
	uint64_t total;  /* over all counts files */
	uint64_t latest; /* signed, as in struct flow */
	bool touched;    /* by a function that ran in the latest one */
};

/* Of the blocks that list a record, leaving out those that only an exception reaches. */
struct block_tally {
	uint32_t listed; /* by the functions that have been prepared */
	uint32_t run;    /* in the latest counts file */
};

/* The negative counts that the latest counts file led to. Each is taken as 0. */
struct negatives {
	uint64_t count;
	uint32_t file; /* of the first */
	uint32_t line;
};

struct object {
	struct notes *notes;
	struct arena *arena;
	struct layout layout;
	struct object_function *functions; /* parallel to those of the notes */
	struct object_record *records;     /* parallel to those of the layout */
	struct block_tally *tallies;       /* likewise; NULL unless asked for */
	const bool *is_thrown;             /* likewise: only an exception reaches the record */
	uint32_t *touched;                 /* the records that are */
	uint32_t touched_count;
	struct negatives negatives;
	uint64_t work_left;
};

/* Where an object's files go. Tables are entered only for the files that get data. */
struct object_target {
	struct fold *fold;
	struct span test;
	const struct span *paths;    /* by file; empty for one that is not wanted */
	const uint8_t *origins;      /* by file */
	struct coverage **coverages; /* by file; all NULL to begin */
	size_t file_count;
};

struct object object_start(struct notes *notes, struct layout_scope scope, struct arena *arena);

/* Call this before any function is prepared. It may be repeated. */
void object_keep_tallies(struct object *object);

/* Builds the graph of a reported function, once. Failures here and below are the notes' fault. */
bool object_prepare(struct object *object, uint32_t function, struct error *error);

/* Works out the counts of one file, as `latest`. The second adds those to the totals. */
bool object_count(struct object *object, const struct function_counts *counts,
		  struct line_counter *counter, struct error *error);
void object_add_latest(struct object *object);

/* `count`, or 0 if it is negative, which is then noted against the given place. */
static inline uint64_t object_clamp(struct object *object, uint64_t count, uint32_t file,
				    uint32_t line)
{
	if (!count_is_negative(count))
		return count;
	if (object->negatives.count++ == 0) {
		object->negatives.file = file;
		object->negatives.line = line;
	}
	return 0;
}

/* These add the totals to a table: of one record or function, or of all. */
void object_fold_record(const struct object *object, uint32_t index,
			const struct object_target *target);
void object_fold_function(const struct object *object, uint32_t index,
			  const struct object_target *target);
void object_fold_lines(const struct object *object, const struct object_target *target);
void object_fold_functions(const struct object *object, const struct object_target *target);

/* As fold_pause(), after which the target can still be used. */
bool object_target_pause(const struct object_target *target);

/* Call this when the test changes, or the table may have been spilled. */
static inline void object_target_forget(const struct object_target *target)
{
	memset(target->coverages, 0, target->file_count * sizeof(struct coverage *));
}

static inline struct coverage *object_target_enter(const struct object_target *target,
						   uint32_t file)
{
	if (!target->coverages[file])
		target->coverages[file] = fold_enter(
			target->fold, &(struct source_key){ .path = target->paths[file],
							    .test = target->test,
							    .origin = target->origins[file] });
	return target->coverages[file];
}

#endif
