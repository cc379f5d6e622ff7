/* An output that is a directory of files, which may also hold files of the user's.
 *
 * Any process writes new files into a hidden directory inside the target. The commit moves them
 * into place; until then the old files are untouched. A manifest in the target lists the files that
 * were written, so that the next commit can remove those that it does not write again, and no
 * others. No symbolic link below the target is ever followed. */
#ifndef COVFOLD_BASE_OUTPUT_DIRECTORY_H
#define COVFOLD_BASE_OUTPUT_DIRECTORY_H

#include "base/error.h"
#include "base/span.h"

/* Creates the directory and its parents if need be. Open it before forking the processes that will
 * write. `path` must outlive it. Returns NULL on failure.
 *
 * A file that the manifest does not list is replaced only if its name or its beginning holds one of
 * `marks`, which end in NULL. */
struct output_directory *output_directory_open(const char *path, const char *const *marks,
					       struct error *error);

/* Writes one file, or replaces it if this run has written it before. `name` is a relative path with
 * no `..` and no line break, and does not begin with `.covfold`. */
bool output_directory_write(const struct output_directory *directory, const char *name,
			    struct span bytes, struct error *error);

/* Writes the manifest, and checks that nothing in the target is in the way of a new file. */
bool output_directory_prepare(struct output_directory *directory, struct error *error);

/* Puts the files in place. It prepares them if the caller has not. */
bool output_directory_commit(struct output_directory *directory, struct error *error);

/* Removes whatever was not committed, and frees the directory, which may be NULL. */
void output_directory_close(struct output_directory *directory);

#endif
