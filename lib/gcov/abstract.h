/* An abstract of a notes file: what --cache keeps, so that a later run need not parse the file.
 *
 * It has the object's records at 0, as they would be folded, and what it takes to check a counts
 * file. It also sorts the functions into clusters. No line, and no start of a function, belongs to
 * two clusters, so each gives the same records alone as in the whole object. A later run parses
 * only the clusters in which something ran, and adds them to the zeros.
 *
 * An abstract is for one build of covfold and one set of options, and is trusted. */
#ifndef COVFOLD_GCOV_ABSTRACT_H
#define COVFOLD_GCOV_ABSTRACT_H

#include "gcov/object.h"

struct abstract_header {
	uint64_t changed;     /* the notes' time of change, in nanoseconds */
	uint64_t wanted_hash; /* of the flags that say which files were wanted */
	uint64_t notes_size;
	struct gcov_format format;
	uint32_t stamp;
	uint32_t file_count;
	uint32_t function_count;
};

/* `zeros` is where the object was folded with no counts. Only the first three of the header's
 * fields need to be set. */
void abstract_write(struct abstract_header header, const struct notes *notes,
		    const struct object_target *zeros, struct arena *arena, struct buffer *out);

/* Zero it to begin. Reading into it again reuses its memory. */
struct abstract {
	struct abstract_header header;
	struct notes outline; /* only the files, and the functions without names, arcs or lines */
	struct span functions;
	struct span zeros;
};

/* The abstract borrows from `bytes`. */
void abstract_read(struct abstract *abstract, struct span bytes);

/* False if the clusters that ran are most of the file. */
bool abstract_saves_work(const struct abstract *abstract, const struct function_counts *counts,
			 struct arena *arena);

/* Makes a notes file, in `bytes`, of the clusters that ran. `fd` is the whole one. It moves their
 * counts to the front. Returns false if a read fails, or if that saves no work. */
bool abstract_excerpt(const struct abstract *abstract, int fd, struct function_counts *counts,
		      struct arena *arena, struct buffer *bytes);

void abstract_fold_zeros(const struct abstract *abstract, const struct object_target *target);

#endif
