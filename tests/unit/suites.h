/* The check suites for lib/. */
#ifndef COVFOLD_TESTS_SUITES_H
#define COVFOLD_TESTS_SUITES_H

#include <check.h>

#include "base/buffer.h"

void add_base_tests(TCase *tests);
void add_cxx_tests(TCase *tests);
void add_damage_tests(TCase *tests);
void add_filter_tests(TCase *tests);
void add_gcov_tests(TCase *tests);
void add_machine_tests(TCase *tests);
void add_model_tests(TCase *tests);
void add_output_tests(TCase *tests);
void add_path_tests(TCase *tests);
void add_pipeline_tests(TCase *tests);
void add_pool_tests(TCase *tests);
void add_text_tests(TCase *tests);
void add_tracefile_tests(TCase *tests);

void assert_text(struct span actual, const char *expected);

/* A number below `bound`, from a sequence that depends only on the first *state. */
uint32_t random_below(uint64_t *state, uint32_t bound);

/* Sets *mutant to `original`, of more than 4 bytes, with a few random edits. */
void mutate(struct span original, struct buffer *mutant, uint64_t *seed);

/* A test fails if a worker crashes. One that kills workers on purpose says how many with this. */
void expect_worker_deaths(uint32_t count);

/* Where a test may put files that have no name. */
const char *temporary_directory(void);

#endif
