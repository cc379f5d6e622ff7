/* The .gcda and .gcno files of a run: finding them, pairing them, and accounting for them. */
#ifndef COVFOLD_INPUT_GCOV_FIND_H
#define COVFOLD_INPUT_GCOV_FIND_H

#include "engine/scan.h"
#include "gcov/pairing.h"
#include "input/test_names.h"

/* Zero it to begin. */
struct gcov_files {
	struct scan operands;
	struct scan build_directories;
	struct plan plan;
	struct test_names tests;
};

/* An operand that holds nothing, beside others that do, becomes a problem. */
bool gcov_files_scan(struct gcov_files *files, const struct input_context *context,
		     const string_list *operands, struct error *error);

/* Fills the plan. Counts without notes become problems. */
void gcov_files_pair(struct gcov_files *files, const struct input_context *context);

/* How many files were paired, stale and so on, and with -v which. Each line ends in NUL. */
void gcov_files_audit(const struct gcov_files *files, const struct input_context *context,
		      struct buffer *lines);

/* Why the plan has no units. */
const char *gcov_files_explain_empty(const struct gcov_files *files,
				     const struct settings *settings);

void gcov_files_free(struct gcov_files *files);

#endif
