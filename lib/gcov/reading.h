/* One unit on its way through the reader, and the steps that unit.c shares with cached.c. */
#ifndef COVFOLD_GCOV_READING_H
#define COVFOLD_GCOV_READING_H

#include "gcov/branches.h"
#include "gcov/conditions.h"
#include "gcov/unexecuted.h"
#include "gcov/unit.h"

/* One file of an encoded unit. */
struct unit_file {
	const char *path;
	struct file_state state;
	const char *test;
};

struct unit_reading {
	struct unit_reader *reader;
	struct unit_file notes;
	problem_list *problems;
	struct error error;
	bool is_stopped; /* the run is ending */
	bool *wanted;    /* by file */
	struct object_target target;
	struct object_target test_target; /* for the hits of one test */
	struct function_counts *counts;   /* NULL if it never ran */
	bool has_several_counts;

	bool started; /* the rest is there */
	struct object object;
	struct branches branches;
	struct conditions conditions;
	struct unexecuted unexecuted;
	struct hits hits;
	bool is_folded; /* its records are in the table */
};

struct unit_file unit_file_decode(struct cursor *encoded);

void reading_note_figures(const struct notes *notes);

/* Those that return false for a failure leave an error about the notes in the reading. */

/* Sets `wanted` and the target. Returns false if there are sources and every one is left out. */
bool reading_locate(struct unit_reading *reading, const struct notes *notes, bool never_ran);

/* These two lay out the reader's notes: with no counts, or with those in the reading. */
bool reading_start(struct unit_reading *reading, const bool *dropped);
bool reading_add_counts(struct unit_reading *reading, const struct unit_file *file);

void reading_fold(struct unit_reading *reading);

/* Does all of it, from the files. */
bool reading_run(struct unit_reading *reading, struct cursor counts_files);

/* The same, with the help of the reader's cache. */
bool reading_run_cached(struct unit_reading *reading, struct cursor counts_files);

#endif
