/* Units of LLVM's data. Each is one of these, for a slice of the functions:
 *
 * - a module with some of its raw profiles;
 * - a module alone, whose counts are all 0;
 * - an indexed profile with all its modules. A function that several of them have is used once.
 *
 * Regions add up, so the result does not depend on how the data is cut into units. */
#ifndef COVFOLD_LLVM_UNIT_H
#define COVFOLD_LLVM_UNIT_H

#include "llvm/function.h"
#include "llvm/raw_sum.h"
#include "llvm/survey.h"

struct llvm_unit {
	struct name_slice slice;
	const struct found_module *const *modules; /* at least one */
	size_t module_count;
	const struct found_profile *profiles; /* those of one test together */
	size_t profile_count;
};

/* The description begins with the first module's path. */
void llvm_unit_encode(const struct llvm_unit *unit, struct buffer *out);

/* Set the options and the locator in `contents`, and zero the rest. */
struct llvm_reader {
	struct region_target options; /* only `test` and the kinds */
	bool by_test;                 /* each profile names its test */

	struct contents contents;
	struct mapping mapping;
	addition_list additions;
	struct raw_sum raw;
	struct count_table indexed;
	struct arena arena;   /* for the unit */
	struct arena scratch; /* for a function */
	struct buffer window;
};

/* A bad profile costs only itself, and a bad mapping only its function. Each becomes a problem. */
void llvm_unit_fold(struct llvm_reader *reader, struct span encoded, struct fold *fold,
		    problem_list *problems);

void llvm_reader_free(struct llvm_reader *reader);

#endif
