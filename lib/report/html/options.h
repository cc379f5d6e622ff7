/* What the user can choose about the HTML report. */
#ifndef COVFOLD_REPORT_HTML_OPTIONS_H
#define COVFOLD_REPORT_HTML_OPTIONS_H

#include "base/vector.h"
#include "model/rate.h"

/* Which sources get a page. */
enum html_pages { PAGES_ALL, PAGES_MISSED, PAGES_CHANGED, PAGES_NONE };

/* A rate from `high` up is shown as good, and one below `medium` as poor. */
struct html_limits {
	struct percent high;   /* 90 unless it is set */
	struct percent medium; /* 75 unless it is set */
};

/* Zeroed, they are the defaults. Any string may be NULL. */
struct html_options {
	int32_t pages; /* an enum html_pages */
	const char *title;
	string_list prefixes; /* each may hold several, with commas between */
	bool no_prefix;
	uint32_t tab_size;

	/* Only genhtml's command line sets the rest. */
	struct html_limits limits[KINDS + 1]; /* by kind, and then for all kinds */
	const char *extension;                /* of the pages, in place of "html" */
	const char *heading;
	const char *footer;
	const char *date;
	const char *baseline_title;
	const char *baseline_date;
	const char *stylesheet;   /* the path of one that is applied after ours */
	const char *charset;      /* of the sources */
	const char *descriptions; /* the path of gendesc's file, which describes the tests */
	bool keeps_descriptions;  /* a test that it describes is listed even without data */
	bool shows_missed; /* tables show how many were missed, in place of how many were hit */
	bool has_precision;
	uint32_t precision; /* the decimals of a rate */
	bool dark;
	bool flat; /* the front page lists every source */
};

static inline uint32_t html_decimals(const struct html_options *options)
{
	return options->has_precision ? options->precision : 1;
}

#endif
