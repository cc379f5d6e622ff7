/* Keeps the data of many tests in proportion to what each hit. */
#ifndef COVFOLD_MODEL_SPARSE_H
#define COVFOLD_MODEL_SPARSE_H

#include "model/coverage.h"
#include "model/group.h"

/* A source with more test names than this is made sparse, whatever its inputs were. */
enum { MOST_DENSE_TESTS = 100 };

/* Returns a copy of `source`, which it spoils, in the arena of `seen`, without the records that it
 * missed and that `seen` has. It adds the others to `seen`. So the sum over the tests of a side
 * stays the same, and a missed record is kept by the first test that has it. The checksums of lines
 * go only to `seen`. */
struct source sparse_thin_out(const struct source *source, struct coverage *seen);

/* Returns the group as a sparse tracefile has it. A test has the functions that it called and the
 * lines that it ran, each with all the branches that `sum` has there. Whatever else the sum needs
 * comes first, under the empty name. The result shares arrays with the arguments. */
struct source_group sparse_arrange(const struct source_group *group, const struct source *sum);

#endif
