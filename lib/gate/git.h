/* Runs git, for --since. Its own messages go to standard error. */
#ifndef COVFOLD_GATE_GIT_H
#define COVFOLD_GATE_GIT_H

#include "base/buffer.h"
#include "base/error.h"

/* Appends the diff from the merge base of `revision` and HEAD to the working tree. */
bool git_diff_since(const char *revision, struct buffer *diff, struct error *error);

#endif
