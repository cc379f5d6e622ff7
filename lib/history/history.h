/* A directory with the coverage of earlier commits. docs/ci.md has its format.
 *
 * Each commit has a small file of totals, and the latest also have their capture. Every file is put
 * in place whole, and the totals hold a digest of the capture, so damage costs only its own entry.
 */
#ifndef COVFOLD_HISTORY_HISTORY_H
#define COVFOLD_HISTORY_HISTORY_H

#include "base/output.h"
#include "gate/sums.h"
#include "model/problem.h"

enum { USUAL_CAPTURES = 20 };

/* The rates of lines of one commit. */
struct history_point {
	const char *commit;
	struct ratio total;
	struct ratio *components; /* parallel to those of the rules */
};

/* Set the first five, and zero the rest. */
struct history {
	const char *directory; /* NULL if the run has none */
	const char *since;     /* the revision that the run is compared with; may be NULL */
	bool wants_baseline;
	bool records;
	uint32_t most_captures;

	VECTOR(struct history_point) trend; /* the latest first, and without HEAD */
	const char *baseline;               /* the path of a capture, or NULL */
	const char *baseline_commit;
	const char *capture; /* the path of HEAD's, if it records */
	struct span head;
	uint64_t head_time;
	struct arena arena;
};

/* Finds the baseline and the trend. To record, it makes the directory. */
bool history_open(struct history *history, struct span checkout, const struct gate_rules *rules,
		  problem_list *problems, struct error *error);

/* Commits the capture, which is whole, and adds the totals. Then it deletes the captures that are
 * too many. */
bool history_record(struct history *history, struct output *capture, const struct sums *sums,
		    struct error *error);

void history_free(struct history *history);

#endif
