/* Whether a source's text is the one that its data was made from.
 *
 * A stamp says so for certain, and the times of a build nearly so. Where there is neither, as after
 * a fresh checkout, the text is held against the records: the checksums of its lines, the lines on
 * which functions start and end, and those that have code. That sees an edit only if it moves a
 * line. */
#ifndef COVFOLD_ANALYSIS_FIT_H
#define COVFOLD_ANALYSIS_FIT_H

#include "model/source.h"
#include "path/source_file.h"

enum fit_answer {
	FIT_YES,     /* nothing speaks against it */
	FIT_UNKNOWN, /* there is no text, or #line has made the numbers incomparable */

	/* No */
	FIT_OTHER_DIGEST,
	FIT_WAS_STALE, /* at the capture */
	FIT_NEWER,

	/* No, because of what is on `line` */
	FIT_OTHER_CHECKSUM,
	FIT_PAST_THE_END,
	FIT_NO_START,
	FIT_NO_END,
	FIT_NO_CODE,
	FIT_NO_RECORD,
};

struct fit {
	enum fit_answer answer;
	uint32_t line;
	struct span function; /* that should start or end there */
};

/* What the records can be trusted to show. */
enum fit_records {
	RECORDS_OF_TRACEFILE, /* end lines may be derived, and any line may have a record */
	RECORDS_OF_BUILD,     /* no filter has run */
	RECORDS_AT_A_GLANCE,  /* the same, but it stops if the last function is in its place */
};

struct fit fit_of_records(const struct source *source, struct source_file *file,
			  enum fit_records records);

/* `stamp` is not empty. */
struct fit fit_of_stamp(struct span stamp, struct source_file *file);

static inline bool fit_is_refuted(const struct fit *fit)
{
	return fit->answer > FIT_UNKNOWN;
}

/* What is wrong, on its line if it has one. */
const char *fit_cause(const struct fit *fit, struct arena *arena);

/* Whether the text has `#line`, after which the compiler's numbers are not those of the text. */
bool text_renumbers_lines(struct source_text *text);

#endif
