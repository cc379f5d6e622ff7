/* Fuzz targets. Each takes any bytes, and aborts if a promise is broken.
 * tests/fuzz/run drives them with libFuzzer, and the unit tests with seeded mutations. */
#ifndef COVFOLD_TESTS_FUZZ_TARGETS_H
#define COVFOLD_TESTS_FUZZ_TARGETS_H

#include "base/span.h"

/* The bytes are one file of a pair. The other is the fixture with the same stamp. */
void fuzz_notes(struct span bytes);
void fuzz_counts(struct span bytes);

/* The bytes are a stream of counts files. */
void fuzz_stream(struct span bytes);

/* The bytes are a tracefile, plain or not. */
void fuzz_tracefile(struct span bytes);

/* The bytes are a diff. They are also taken for both texts of a changed C++ source. */
void fuzz_diff(struct span bytes);

/* The bytes are a program, a raw profile or an indexed one, and stand among LLVM's fixtures. */
void fuzz_llvm(struct span bytes);

/* The bytes are the mapping of one function, and also its counters and its bitmap. */
void fuzz_mapping(struct span bytes);

/* The bytes choose a flow graph, its lines, and a run through it. */
void fuzz_solver(struct span bytes);

#endif
