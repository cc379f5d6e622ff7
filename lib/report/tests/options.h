/* What `covfold tests` can be asked. */
#ifndef COVFOLD_REPORT_TESTS_OPTIONS_H
#define COVFOLD_REPORT_TESTS_OPTIONS_H

#include "model/line_set.h"

enum question {
	ASK_TABLE,
	ASK_LINE,
	ASK_AFFECTED,
	ASK_MINIMAL,

	/* lcov's --prune-tests and --map-functions */
	ASK_USEFUL_INPUTS,
	ASK_FUNCTION_MAP,
};

enum table_format { TABLE_TEXT, TABLE_CSV, TABLE_JSON };

struct tests_options {
	int32_t format;    /* an enum table_format */
	const char *place; /* as the user gave it: FILE:N or FILE:N-M */
	bool minimal;

	/* The command works these out. */
	enum question question;
	struct span file;      /* normalized */
	struct span full_file; /* from the working directory */
	struct line_range lines;
};

/* For lcov's questions, each input is a test. */
static inline bool tests_are_inputs(const struct tests_options *options)
{
	return options->question >= ASK_USEFUL_INPUTS;
}

#endif
