/* The sum of the raw profiles of one module.
 *
 * All of them have the module's records, and so their counters in the same places. The records are
 * decoded once. Each profile then costs a comparison and the addition of two arrays. */
#ifndef COVFOLD_LLVM_RAW_SUM_H
#define COVFOLD_LLVM_RAW_SUM_H

#include "llvm/counts.h"
#include "llvm/raw.h"
#include "llvm/slice.h"

/* Zero it to begin. */
struct raw_sum {
	struct count_table counts; /* it points into the sums */

	bool has_layout; /* from the first sound profile */
	struct raw_format format;
	uint64_t *counters;
	size_t counter_count;
	char *bitmap;
	size_t bitmap_size;

	const struct module *module;
	struct name_slice slice;
	struct buffer records; /* the module's */
	struct buffer correlated_records;
	struct buffer staged;
};

/* Forgets the previous module. This one must outlive the sum's use. */
void raw_sum_begin(struct raw_sum *sum, const struct module *module, struct binary *file,
		   struct name_slice slice);

/* Adds the profile at `offset`. One that fails adds nothing. */
bool raw_sum_add(struct raw_sum *sum, struct binary *file, uint64_t offset, struct buffer *window,
		 struct error *error);

/* Sets the sums to 0 again. */
void raw_sum_clear(struct raw_sum *sum);

void raw_sum_free(struct raw_sum *sum);

#endif
