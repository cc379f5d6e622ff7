/* Reads a unified diff, from git or from diff -u, for the lines that it adds to each file. */
#ifndef COVFOLD_GATE_DIFF_H
#define COVFOLD_GATE_DIFF_H

#include "base/arena.h"
#include "model/line_set.h"
#include "model/problem.h"

struct diff_file {
	struct span path;    /* its new name, without the diff's prefix; it ends in NUL */
	struct span spelled; /* with it */
	line_set added;
};

/* Zero it to begin. It lists the files whose text changed and that still exist, by path. */
struct diff {
	VECTOR(struct diff_file) files;
	struct arena arena;
};

/* A fault is added to `problems`, against `name`. No text at all is a diff of nothing. */
bool diff_parse(struct diff *diff, struct span text, const char *name, problem_list *problems);

void diff_free(struct diff *diff);

#endif
