/* Whether a source's text is the one that its data was made from.
 *
 * Time stamps cannot tell, because a fresh checkout changes them all. So the text is compared with
 * the checksums of its lines, and with the lines on which the compiler saw functions start and end.
 * An edit that adds or removes lines moves every function below it; one that moves none does no
 * harm to the line numbers either. */
#ifndef COVFOLD_ANALYSIS_FIT_H
#define COVFOLD_ANALYSIS_FIT_H

#include "model/source.h"
#include "path/source_file.h"

enum fit_answer {
	FIT_YES,     /* nothing speaks against it */
	FIT_UNKNOWN, /* there is no text, or #line has made the numbers incomparable */

	/* No, because of what is on `line` */
	FIT_OTHER_CHECKSUM,
	FIT_PAST_THE_END,
	FIT_NO_START,
	FIT_NO_END,
};

struct fit {
	enum fit_answer answer;
	uint32_t line;
	struct span function; /* that should start or end there */
};

/* `is_from_compiler` says that no filter has run. The end lines are then real, and a record past
 * the end of the text proves nothing, as compilers make some. */
struct fit fit_judge(const struct source *source, struct source_file *file, bool is_from_compiler);

static inline bool fit_is_refuted(const struct fit *fit)
{
	return fit->answer > FIT_UNKNOWN;
}

/* What is wrong on the line of a fit that is refuted. */
const char *fit_cause(const struct fit *fit, struct arena *arena);

/* Whether the text has `#line`, after which the compiler's numbers are not those of the text. */
bool text_renumbers_lines(struct source_text *text);

#endif
