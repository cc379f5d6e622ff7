/* Which functions of a file a change touches, from the tokens of its old and new text.
 *
 * Comments and layout are no change. Whatever could have an effect without one of the old functions
 * being run, such as a macro, a type or a new overload, makes the impact unknown. */
#ifndef COVFOLD_ANALYSIS_IMPACT_H
#define COVFOLD_ANALYSIS_IMPACT_H

#include "analysis/analysis.h"

/* Why the impact is not known. */
enum doubt {
	DOUBT_NONE,
	DOUBT_DIRECTIVE,
	DOUBT_DECLARATION,
	DOUBT_CONSTANT_FUNCTION, /* the compiler may run it */
	DOUBT_NEW_FUNCTION,
	DOUBT_NOT_APPLIED,
	DOUBT_NOT_C,
	DOUBT_OLD_TEXT, /* the data does not fit it */
	DOUBT_FUNCTION_WITHOUT_DATA,
	DOUBT_FILE_WITHOUT_DATA,
	DOUBT_ALIASES,
	DOUBT_SUBMODULE,
	DOUBT_NO_HUNKS,
	DOUBTS
};

/* Zero it to begin, and free the functions. */
struct impact {
	struct span file; /* in the repository */
	bool is_ignored;  /* it has no data, and is not C or C++ */
	enum doubt doubt;
	uint32_t line;      /* of the cause, in the new text where it has one */
	line_set functions; /* as they lie in the old text */
};

/* From the texts alone. `is_plain_c` says that the language has no overloads. */
void impact_of_texts(struct source_text *old_text, struct source_text *new_text, bool is_plain_c,
		     struct impact *impact);

/* For a source of an upcoming diff, with the data that it had before. */
bool impact_of_source(const struct analysis *analysis, struct impact *impact, struct error *error);

struct analyser;

/* How many files that diff has. */
size_t impact_file_count(const struct analyser *analyser);

/* For one that has no data, by its number from 1. */
bool impact_of_file(const struct analyser *analyser, uint32_t number, struct impact *impact,
		    struct error *error);

#endif
