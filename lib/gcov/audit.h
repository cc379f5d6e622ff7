/* The audit of a capture: what became of each input. */
#ifndef COVFOLD_GCOV_AUDIT_H
#define COVFOLD_GCOV_AUDIT_H

#include "gcov/pairing.h"

enum fate {
	FATE_PAIRED,    /* a counts file that was read with its notes */
	FATE_NEVER_RUN, /* a notes file without counts */
	FATE_STALE,
	FATE_TRUNCATED,
	FATE_CORRUPT,
	FATE_CHANGED,
	FATE_ORPHANED,
	FATE_UNREADABLE,
	FATES
};

/* Zero it to begin. Each list is sorted, and borrows from the plan and the problems. The counts
 * files of bad notes are in no list: the notes stand for them. */
struct audit {
	string_list files[FATES];
};

void audit_take(struct audit *audit, const struct pairs *pairs, const problem_list *problems);
void audit_free(struct audit *audit);

const char *fate_name(enum fate fate);

#endif
