/* The account of a line: from its record, or else from what the text and the records around it show
 * it to be. Only what is known to be no code is called that. */
#ifndef COVFOLD_ANALYSIS_ACCOUNTS_H
#define COVFOLD_ANALYSIS_ACCOUNTS_H

#include "analysis/change_summary.h"
#include "analysis/sections.h"
#include "filter/exclusions.h"

/* Set the first five, and zero the rest. It takes its memory from the file's arena. */
struct accountant {
	const struct source *sum; /* empty if the file has no data */
	const line_set *filtered; /* lines whose records the filters have removed */
	struct exclusions *exclusions;
	bool is_excluded; /* the whole file is */
	bool is_fresh;    /* the data is of this text for certain */

	bool has_begun;
	struct source_text *text;
	struct sections sections; /* with no outline, unless it is C or C++ */
	const bool *is_loose_code;
	uint8_t *accounts;     /* by line, for the lines in functions */
	uint8_t *functions;    /* how far each has been judged */
	uint32_t flowed_until; /* the last line of the declarations that have been */
	bool is_renumbered;
};

/* NULL if it cannot be read. This also sets the sections. */
struct source_text *accountant_text(struct accountant *accountant);

enum account account_of(struct accountant *accountant, uint32_t line);

/* For an unmeasured line: whether it is in a function that no sound build could leave out. */
bool account_is_stale(const struct accountant *accountant, uint32_t line);

#endif
