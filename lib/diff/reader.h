/* Reads a unified diff, from git or from diff -u, as a stream. Lines end at LF or CRLF, as in git.
 *
 * Text around the patches, such as commit messages, is skipped. Whatever shows that the diff was
 * cut or mangled is a fault. No text at all is a diff of nothing. */
#ifndef COVFOLD_DIFF_READER_H
#define COVFOLD_DIFF_READER_H

#include "diff/diff.h"
#include "model/problem.h"

/* `directory` is empty, or else the submodule that the paths are relative to. */
struct diff_reader *diff_reader_new(struct diff *diff, struct span directory);

/* Takes the next bytes. Returns false once there is a fault, and there is no need to go on. */
bool diff_reader_add(struct diff_reader *reader, struct span bytes);

/* Frees the reader. A fault is added to `problems`, against `name`. */
bool diff_reader_finish(struct diff_reader *reader, const char *name, problem_list *problems);

/* All three steps, for what can be read from `fd`. */
bool diff_read(struct diff *diff, struct span directory, int fd, const char *name,
	       problem_list *problems);

#endif
