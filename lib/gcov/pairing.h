/* Pairing: from the files that a scan found to the units that workers read.
 *
 * The notes of a counts file are, in this order:
 *  1. the notes beside it, unless their stamp is known to differ;
 *  2. notes under a build directory with the same name and stamp, and the longest path suffix
 *     in common: this is how counts written under GCOV_PREFIX find their way back;
 *  3. the notes at the rewritten path, or beside the file that the counts file is a link to;
 *  4. the notes that a name mangled by -fprofile-dir or -fprofile-prefix-path leads to;
 *  5. notes that the path points to but whose stamp differs, so that the reader can say so.
 *
 * A file that was reached by two paths is used once. The result does not depend on the order of
 * directory entries. */
#ifndef COVFOLD_GCOV_PAIRING_H
#define COVFOLD_GCOV_PAIRING_H

#include "base/file.h"
#include "gcov/unit.h"

#define NOTES_SUFFIX ".gcno"
#define COUNTS_SUFFIX ".gcda"

bool is_notes_file(const struct file_entry *file);

/* The test programs that build systems compile with the user's flags, and do not clean up. */
bool is_compiler_probe(const struct file_entry *file);

enum pairing_scope {
	PAIR_COUNTED, /* objects that ran */
	PAIR_ALL,     /* and those that did not */
	PAIR_INITIAL, /* every object, as if none had run */
};

struct pairing_request {
	/* Both are sorted by path, but for what streams hold, which comes last. If there are build
	 * directories, both have their heads read. */
	const file_list *inputs;
	const file_list *build_notes; /* each with the index of its directory as its root */

	struct span working_directory;
	enum pairing_scope scope;

	/* Gives another place to look for notes that are not at `path`, or NULL. May be NULL. */
	const char *(*rewrite)(void *context, struct span path, struct arena *arena);

	/* Returns the name of the test that a counts file belongs to, which must outlive the plan.
	 * May be NULL. A file that is reached by the paths of two tests is used once for each. */
	const char *(*test_of)(void *context, const struct file_entry *counts);

	void *context; /* of those two */
};

typedef VECTOR(struct unit) unit_list;

/* Zero it to begin. It borrows the request's files. */
struct pairs {
	struct arena arena;
	unit_list units;       /* by path, as neighbours share headers */
	string_list never_run; /* notes without counts, whether or not they are units */
};

/* Counts files that find no notes are added to `problems`. */
void pairs_find(const struct pairing_request *request, struct pairs *pairs, problem_list *problems);

/* Keeps the units of shard `index`, from 1 to `count`. A unit's shard depends only on its key. */
void pairs_keep_shard(struct pairs *pairs, uint32_t index, uint32_t count);

void pairs_free(struct pairs *pairs);

#endif
