/* The committed fixtures, and ways to run bytes in memory through the real readers. */
#ifndef COVFOLD_TESTS_FIXTURES_H
#define COVFOLD_TESTS_FIXTURES_H

#include "base/buffer.h"
#include "model/problem.h"

struct fixture {
	const char *directory;
	struct buffer notes;
	struct buffer counts;
	struct buffer tracefile;
};

/* Those below $FIXTURES, read once and kept. Aborts if there are none. */
const struct fixture *fixtures_load(size_t *count);

struct outcome {
	struct buffer tracefile; /* in the full dialect, with every kind of coverage */
	enum problem_kind loss;  /* PROBLEM_KINDS if no data was lost */
};

/* `counts` is NULL for an object that never ran. The result lasts until the next call. */
const struct outcome *capture_bytes(struct span notes, const struct span *counts);

/* Reads a tracefile, cut into parts of `part_size` bytes unless that is 0, and sets *out to its
 * sum in the full dialect, with its problems as comments after that. Gives the number of those
 * that lose data. */
size_t merge_bytes(struct span bytes, size_t part_size, struct buffer *out);

#endif
