/* How many lines each test ran, added up over the sources. */
#ifndef COVFOLD_REPORT_TESTS_FIGURES_H
#define COVFOLD_REPORT_TESTS_FIGURES_H

#include "model/test_sets.h"
#include "report/writer.h"

struct test_figures {
	uint64_t lines;
	uint64_t unique_lines; /* that no other test ran */
	uint64_t files;
};

/* In a worker: appends one source's share. */
void test_figures_encode(const struct test_sets *sets, struct buffer *text);

/* In the coordinator: adds such a share to `figures`, which has an item for each test. */
void test_figures_add(struct report_writer *writer, struct extent text,
		      struct test_figures *figures);

#endif
