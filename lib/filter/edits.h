/* Notices that a source was edited after its build.
 *
 * Time stamps cannot tell, because a fresh checkout changes them all. So the text is compared with
 * the lines on which the compiler saw functions start and end. An edit that adds or removes lines
 * moves every function below it; one that moves none does no harm to the line numbers either. */
#ifndef COVFOLD_FILTER_EDITS_H
#define COVFOLD_FILTER_EDITS_H

#include "cxx/text.h"
#include "model/problem.h"
#include "model/source.h"

/* `text` is C or C++. A sign of an edit is reported against `file`. */
void edits_check(const struct source *source, struct source_text *text, const char *file,
		 problem_list *problems);

/* The same for a finished source, whose end lines may only have been derived. */
void edits_check_starts(const struct source *source, struct source_text *text, const char *file,
			problem_list *problems);

/* Whether the text has `#line`, after which the compiler's numbers are not those of the text. */
bool edits_renumbers_lines(struct source_text *text);

#endif
