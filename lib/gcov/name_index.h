/* The index of the source names in each notes file of a build, kept from one run to the next.
 *
 * It only saves reading. An entry holds for a file with the same inode, size and times, and an
 * index that is missing, damaged or not the user's own is empty. Each set of builds has one file in
 * the cache directory, which is replaced whole. Failures are never reported. */
#ifndef COVFOLD_GCOV_NAME_INDEX_H
#define COVFOLD_GCOV_NAME_INDEX_H

#include "gcov/unit.h"

/* Zero it to begin. It then knows nothing, and learns nothing. */
struct name_index {
	const char *path;
	uint64_t opened; /* when, in nanoseconds */
	bool has_news;
	struct buffer bytes; /* of the file */
	VECTOR(struct indexed_name) names;
	struct table entries; /* by a file's identity */
	struct table spelled; /* the numbers of the names; made on first use */
	struct arena arena;
};

/* `builds` says whose index it is. */
void name_index_open(struct name_index *index, const char *cache_directory, struct span builds);

bool name_index_has(const struct name_index *index, const struct file_entry *notes);

/* Sets the names in *sources, with arrays in `arena`. Returns false if it does not know.
 */
bool name_index_find(const struct name_index *index, const struct file_entry *notes,
		     struct unit_sources *sources, struct arena *arena);

/* Appends the form in which a worker tells what it has read. */
void unit_sources_encode(const struct unit_sources *sources, struct buffer *encoded);

void name_index_add(struct name_index *index, const struct file_entry *notes, struct span encoded);

/* If there is news, writes the entries of these files. It then removes the indexes that were used
 * longest ago, if there are too many. */
void name_index_save(const struct name_index *index, const file_list *const *lists, size_t count);

/* Leaves it as if zeroed. */
void name_index_free(struct name_index *index);

#endif
