/* Finds, among the notes of the build directories, those that a displaced counts file belongs to.
 * A search takes logarithmic time, however many notes have the same name. */
#ifndef COVFOLD_GCOV_SUFFIX_INDEX_H
#define COVFOLD_GCOV_SUFFIX_INDEX_H

#include "base/file.h"
#include "base/table.h"

struct suffix_entry {
	struct span stem; /* the absolute path without its extension */
	const struct file_entry *file;
	uint32_t depth; /* the components of the path below its build directory */
	void *owner;
};

/* Add to `entries`, and zero the rest. */
struct suffix_index {
	VECTOR(struct suffix_entry) entries; /* by stamp, and then by the stem read backwards */
	struct table by_tail;                /* by the part of the stem below the build directory */
	struct table names;                  /* by the last component */
};

struct suffix_match {
	const struct suffix_entry *best;  /* of those with the same stamp, or NULL */
	const struct suffix_entry *rival; /* as good as `best`, in the same build directory */

	/* Of those with another stamp, the one whose whole path below its build directory is the
	 * longest end of the counts file's path. */
	const struct suffix_entry *stale;

	bool has_namesakes; /* there are notes of that name */
};

/* Call this once, after the entries are added. The tables live in `arena`. */
void suffix_index_close(struct suffix_index *index, struct arena *arena);

struct suffix_match suffix_index_find(const struct suffix_index *index, struct span stem,
				      const struct file_entry *counts);

/* Whether both heads were read, and their stamps are equal. */
bool stamps_agree(const struct file_entry *a, const struct file_entry *b);

#endif
