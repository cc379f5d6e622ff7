/* Which tests a change to one file can reach, from the tokens of its old and new text.
 *
 * Comments and layout are no change. A test is spared only on evidence, so whatever is not
 * understood widens the reach. docs/per-test.md has the rules. */
#ifndef COVFOLD_ANALYSIS_IMPACT_H
#define COVFOLD_ANALYSIS_IMPACT_H

#include "analysis/analysis.h"

enum reach_kind {
	REACHES_FUNCTIONS, /* the tests that ran one of them, if any */
	REACHES_UNIT,      /* those that ran anything in the source */
	REACHES_ALL,
};

/* Why it reaches further than some functions. */
enum doubt {
	DOUBT_NONE,
	DOUBT_DIRECTIVE,
	DOUBT_DECLARATION,
	DOUBT_CONSTANT_FUNCTION, /* the compiler may run it, or take a type from it */
	DOUBT_UNCLEAR_FUNCTION,
	DOUBT_NEW_FUNCTION,
	DOUBT_LOST_FUNCTION,
	DOUBT_OPTIMISED,
	DOUBT_NOT_APPLIED,
	DOUBT_NOT_C,
	DOUBT_OLD_TEXT, /* the data does not fit it */
	DOUBT_NOT_SEEN_TO_RUN,
	DOUBT_FILE_WITHOUT_DATA,
	DOUBT_UNMEASURED_COPY,
	DOUBT_INCLUDED_UNIT,
	DOUBT_ALIASES,
	DOUBT_RENAMED,
	DOUBT_SUBMODULE,
	DOUBT_NO_HUNKS,
	DOUBTS
};

/* Set the first two, and zero the rest. */
struct impact {
	bool is_plain;   /* the code is known to be unoptimised */
	bool maps_lines; /* so a line break within code is a change too */

	struct span file; /* in the repository */
	enum reach_kind reach;
	enum doubt doubt;
	uint32_t line;      /* of the cause, in the new text where it has one */
	line_set functions; /* as they lie in the old text */
	line_set callers;   /* of those, if the code may be optimised */

	/* By old line, the new one of unchanged code, or 0. NULL if the text is the same. */
	uint32_t *new_lines;
	uint32_t old_line_count;
};

void impact_widen(struct impact *impact, enum reach_kind reach, uint32_t line, enum doubt doubt);

static inline void impact_free(struct impact *impact)
{
	vector_free(&impact->functions);
	vector_free(&impact->callers);
}

/* From the texts alone. */
void impact_of_texts(struct source_text *old_text, struct source_text *new_text,
		     struct language language, struct impact *impact);

/* For a source and an upcoming diff, with the data that it had before. */
bool impact_of_source(struct analysis *analysis, struct impact *impact, struct error *error);

struct analyser;

/* How many files that diff has. */
size_t impact_file_count(const struct analyser *analyser);

/* For one that has no data, by its number from 1. */
bool impact_of_file(const struct analyser *analyser, uint32_t number, struct impact *impact,
		    struct error *error);

#endif
