/* The options of the reports that lcov's and genhtml's command lines also set by themselves. */
#ifndef COVFOLD_REPORT_OPTIONS_H
#define COVFOLD_REPORT_OPTIONS_H

#include "base/vector.h"
#include "model/rate.h"

/* Only lcov's command line sets these. */
struct summary_options {
	const char *title;    /* in place of the usual one; may be NULL */
	bool as_lcov_1x;      /* in that layout */
	bool states_criteria; /* the first missed threshold follows, in lcov 2's words */
};

/* The table of `covfold list`. Columns grow where lcov would abbreviate, so every figure is exact,
 * unless lcov's command line asks for its own layouts with the last three. */
struct list_options {
	int32_t order;
	bool by_directory;
	uint32_t depth; /* if not 0, directories are cut this many levels below the common one */

	bool abbreviates; /* large numbers */
	uint32_t width;   /* if not 0, names are cut to fit, and stand under their directories */
	uint32_t long_percent; /* how many may be cut for the sake of one heading */
};

/* Which sources get a page. */
enum html_pages { PAGES_ALL, PAGES_MISSED, PAGES_CHANGED, PAGES_NONE };

/* The usual limits of the colours, on the pages and on the badge. */
enum { HIGH_RATE = 90, MEDIUM_RATE = 75 };

/* A rate from `high` up is shown as good, and one below `medium` as poor. */
struct html_limits {
	struct percent high;
	struct percent medium;
};

/* Zeroed, they are the defaults. Any string may be NULL. */
struct html_options {
	int32_t pages; /* an enum html_pages */
	const char *title;
	string_list prefixes; /* each may hold several, with commas between */
	bool no_prefix;
	uint32_t tab_size;
	const char *charset; /* of the sources */

	/* Only genhtml's command line sets the rest. */
	struct html_limits limits[KINDS + 1]; /* by kind, and then for all kinds */
	const char *extension;                /* of the pages, in place of "html" */
	const char *heading;
	const char *footer;
	const char *date;
	const char *baseline_title;
	const char *baseline_date;
	const char *stylesheet;   /* the path of one that is applied after ours */
	const char *descriptions; /* the path of gendesc's file, which describes the tests */
	bool keeps_descriptions;  /* a test that it describes is listed even without data */
	bool shows_missed; /* tables show how many were missed, in place of how many were hit */
	bool has_precision;
	uint32_t precision; /* the decimals of a rate */
	bool dark;
	bool flat; /* the front page lists every source */
};

#endif
