/* Counts reader: checks one .gcda file against its notes and finds each function's counters.
 * It does no I/O. The result borrows from `bytes`. */
#ifndef COVFOLD_GCOV_COUNTS_H
#define COVFOLD_GCOV_COUNTS_H

#include "base/cursor.h"
#include "base/file.h"
#include "gcov/notes.h"

/* A cursor is empty if all of its counters are zero. Otherwise it holds as many as the notes
 * call for. */
struct function_counts {
	struct cursor arcs;
	struct cursor conditions; /* a true mask, then a false mask, for each condition */
	bool present;
};

enum counts_result {
	COUNTS_SOUND,
	COUNTS_OF_CONDITIONS, /* sound, but the arcs were not counted */
	COUNTS_BAD,           /* the error is about the counts file */
	COUNTS_NOTES_CUT,     /* the counts show that the notes lack their end */
};

/* Fills counts[i] for each function i of the notes. The array is of no use after a failure. */
enum counts_result counts_read(const struct notes *notes, struct span bytes,
			       struct function_counts *counts, struct error *error);

/* How long one reader waits in all, however many files are locked. */
enum { LOCK_PATIENCE_SECONDS = 10 };

/* Like file_read_unchanged(), except that a file that was waited for may have changed. *waited is
 * the seconds that this reader has spent waiting. Running out of patience is ERROR_CHANGED. */
bool counts_file_read(const char *path, struct file_state found, struct buffer *bytes,
		      double *waited, struct error *error);

#endif
