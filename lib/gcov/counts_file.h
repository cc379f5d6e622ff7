/* Reads a counts file from the disk while no program is writing it.
 *
 * The coverage runtime rewrites the file in place, under a write lock. A reader that ignored the
 * lock could take half of the old counts and half of the new for a sound file. */
#ifndef COVFOLD_GCOV_COUNTS_FILE_H
#define COVFOLD_GCOV_COUNTS_FILE_H

#include "base/file.h"

/* How long one reader waits in all, however many files are locked. */
enum { LOCK_PATIENCE_SECONDS = 10 };

/* Like file_read_unchanged(), except that a file that was waited for may have changed. *waited is
 * the seconds that this reader has spent waiting. Running out of patience is ERROR_CHANGED. */
bool counts_file_read(const char *path, struct file_state found, struct buffer *bytes,
		      double *waited, struct error *error);

#endif
