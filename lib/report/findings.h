/* What was not covered in one source, in words.
 *
 * A function that was never called is one finding, and so is a run of missed lines. A branch or a
 * condition is one only on a line that ran. */
#ifndef COVFOLD_REPORT_FINDINGS_H
#define COVFOLD_REPORT_FINDINGS_H

#include "base/vector.h"
#include "model/line_set.h"
#include "report/report.h"

/* In the order in which the findings of one line are listed. */
enum finding_kind { FINDING_FUNCTION, FINDING_LINES, FINDING_BRANCH, FINDING_CHANGE };

struct finding {
	struct line_range lines;
	enum finding_kind kind;
	uint32_t order;   /* among those of its line and kind */
	const char *text; /* not escaped; it lives in the view's arena */
};

typedef VECTOR(struct finding) finding_list;

/* Fills an empty list, by line. With a diff or a baseline, it has only what concerns the added
 * lines, and the coverage that was lost or gained. */
void findings_collect(const struct source_view *view, finding_list *findings);

/* Appends the text of the finding for a range of an enum delta_list. */
void findings_describe(size_t list, struct line_range lines, struct buffer *out);

#endif
