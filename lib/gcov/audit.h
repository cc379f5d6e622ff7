/* The audit of a capture: what became of each input. */
#ifndef COVFOLD_GCOV_AUDIT_H
#define COVFOLD_GCOV_AUDIT_H

#include "gcov/pairing.h"

enum verdict {
	VERDICT_PAIRED,    /* a counts file that was read with its notes */
	VERDICT_NEVER_RUN, /* a notes file without counts */
	VERDICT_STALE,
	VERDICT_TRUNCATED,
	VERDICT_CORRUPT,
	VERDICT_CHANGED,
	VERDICT_ORPHANED,
	VERDICT_UNREADABLE,
	VERDICTS
};

/* Zero it to begin. Each list is sorted, and borrows from the plan and the problems. The counts
 * files of bad notes are in no list: the notes stand for them. */
struct audit {
	string_list files[VERDICTS];
};

void audit_take(struct audit *audit, const struct plan *plan, const problem_list *problems);
void audit_free(struct audit *audit);

const char *verdict_name(enum verdict verdict);

#endif
