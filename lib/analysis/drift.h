/* Whose a gain or a loss of coverage is, when the baseline is not from the commit that the diff
 * starts at. The *drift* is what the target branch changed between those two.
 *
 * Nobody measured the start of the diff, so this goes by what each of the two changed. If only one
 * changed any code, it is that one's. Otherwise it is the one's that touches or calls the function,
 * as long as that tells them apart. */
#ifndef COVFOLD_ANALYSIS_DRIFT_H
#define COVFOLD_ANALYSIS_DRIFT_H

#include "diff/changes.h"

/* What one side has changed. */
struct reach {
	bool changes_code;
	bool is_opaque; /* it changes a file that is neither C nor a document, such as a script */
	struct table names; /* of the functions that it edits, or calls otherwise than before */
};

/* Zeroed, there is none. */
struct drift {
	struct reach request;
	struct reach target;
	struct arena arena;
};

enum owner { OWNER_REQUEST, OWNER_TARGET, OWNER_UNKNOWN };

/* After changes_resolve(). */
bool drift_find(struct drift *drift, const struct changes *changes,
		const struct baseline_texts *baseline, struct error *error);

/* `function` is a name as the outline has it; it may be empty. */
enum owner drift_owner(const struct drift *drift, struct span function);

static inline void drift_free(struct drift *drift)
{
	arena_free(&drift->arena);
}

#endif
