/* Finds, among the notes of the build directories, those that a displaced counts file belongs to.
 * A search looks only at notes of the same name, nearest path first. */
#ifndef COVFOLD_GCOV_SUFFIX_INDEX_H
#define COVFOLD_GCOV_SUFFIX_INDEX_H

#include "base/file.h"

struct suffix_entry {
	struct span stem; /* the absolute path without its extension */
	const struct file_entry *file;
	uint32_t depth; /* the components of the path below its build directory */
	void *owner;
};

typedef VECTOR(struct suffix_entry) suffix_index;

struct suffix_match {
	const struct suffix_entry *best;  /* of those with the same stamp, or NULL */
	const struct suffix_entry *rival; /* as good as `best`, in the same build directory */
	/* Of those with another stamp, the first whose whole path below its build directory ends
	 * the counts file's path. */
	const struct suffix_entry *stale;
	size_t namesakes; /* how many notes of that name were looked at */
};

/* Call this once, after the entries are added. */
void suffix_index_sort(suffix_index *index);

struct suffix_match suffix_index_find(const suffix_index *index, struct span stem,
				      const struct file_entry *counts);

/* Whether both heads were read, and their stamps are equal. */
bool stamps_agree(const struct file_entry *a, const struct file_entry *b);

#endif
