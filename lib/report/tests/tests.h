/* The reports of `covfold tests`. Its options choose one of the answers below. */
#ifndef COVFOLD_REPORT_TESTS_TESTS_H
#define COVFOLD_REPORT_TESTS_TESTS_H

#include "model/test_sets.h"
#include "report/report.h"

enum table_format { TABLE_TEXT, TABLE_CSV, TABLE_JSON };

struct tests_options {
	int32_t format;    /* of the table */
	const char *place; /* as the user gave it: FILE:N or FILE:N-M */
	bool minimal;

	/* If set, it gets the tests that the change does not need. The answer is then a tracefile
	 * with the data of all, on the lines of the changed text. */
	struct test_list *spared;

	/* From the place */
	struct span file;      /* normalized */
	struct span full_file; /* from the working directory */
	struct line_range lines;
};

extern const struct report_format line_answer;
extern const struct report_format affected_answer;
extern const struct report_format carrying_answer;
extern const struct report_format minimal_answer;

#define ANSWER_NEEDS (NEEDS_TEST_LIST | NEEDS_ALL_SHARDS)

/* Whether the data has test names. If it has none, this adds a problem. */
bool tests_are_known(const struct report_writer *writer);

/* Most answers are a selection of tests. In a worker, this appends the number of each test that ran
 * one of the lines, as a uint32_t. */
void selection_add(const struct report *report, struct analysis *analysis, const line_set *lines,
		   struct buffer *text);

/* In the coordinator: a flag for each test, all false, for the caller to free. */
bool *selection_new(const struct report_writer *writer);

/* Sets the flags of the numbers in a worker's text. */
void selection_read(struct report_writer *writer, struct extent text, bool *is_selected);

/* Writes the names of the selected tests, one on each line. */
void selection_write(struct report_writer *writer, const bool *is_selected);

/* How many lines a test ran, added up over the sources. */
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
