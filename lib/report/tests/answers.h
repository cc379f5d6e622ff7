/* The answer to each enum question, as the two steps of a report. */
#ifndef COVFOLD_REPORT_TESTS_ANSWERS_H
#define COVFOLD_REPORT_TESTS_ANSWERS_H

#include "report/writer.h"

extern const struct report_format test_table_answer;
extern const struct report_format line_answer;
extern const struct report_format affected_answer;
extern const struct report_format minimal_answer;
extern const struct report_format useful_inputs_answer;
extern const struct report_format function_map_answer;

/* Most answers are a selection of tests. In a worker, this appends the number of each test that ran
 * one of the lines, as a uint32_t. */
void selection_add(const struct report *report, const struct source_view *view,
		   const line_set *lines, struct buffer *text);

/* In the coordinator: a flag for each test, all false, for the caller to free. */
bool *selection_new(const struct report_writer *writer);

/* Sets the flags of the numbers in a worker's text. */
void selection_read(struct report_writer *writer, struct extent text, bool *is_selected);

/* Writes the names of the selected tests, one on each line. */
void selection_write(struct report_writer *writer, const bool *is_selected);

#endif
