/* The stream that a freestanding target writes with __gcov_filename_to_gcfn() and
 * __gcov_info_to_gcda(): for each object, the name of its counts file and then the bytes of that.
 */
#ifndef COVFOLD_GCOV_STREAM_H
#define COVFOLD_GCOV_STREAM_H

#include <stdio.h>

#include "base/file.h"

/* Whether a regular file begins as one. */
bool is_stream_file(const char *path);

/* Appends an entry for each counts file that it holds, with a slice of `whole`, which is what
 * `input` reads. Those before any damage are kept. The error gives the cause without the path. */
bool stream_split(FILE *input, const struct file_entry *whole, file_list *files,
		  struct arena *arena, struct error *error);

#endif
