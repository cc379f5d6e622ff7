/* Notices that two tracefiles hold one tree under different names, as when two runners check it out
 * in different places.
 *
 * Each input is known by a small sample of its paths, chosen by a hash of their last components. So
 * inputs that hold the same files have the same files in their samples. */
#ifndef COVFOLD_PATH_TWO_TREES_H
#define COVFOLD_PATH_TWO_TREES_H

#include "base/buffer.h"
#include "base/table.h"
#include "model/problem.h"

enum { SAMPLED_PATHS = 8 };

struct sampled_path {
	uint64_t hash; /* of its end */
	char *path;
	char *namesake; /* another path of this input with the same end; or NULL */
};

/* Zero it to begin. It does not depend on the order of the paths. */
struct path_sample {
	struct sampled_path paths[SAMPLED_PATHS];
	size_t count;
};

void path_sample_add(struct path_sample *sample, struct span path);

/* Appends the paths, each with a NUL. Adding those to another sample unites the two. */
void path_sample_encode(const struct path_sample *sample, struct buffer *out);

void path_sample_free(struct path_sample *sample);

/* Zero it to begin. */
struct tree_check {
	struct arena arena;
	struct table seen; /* struct sampled_path, by hash */
};

/* Holds one more input against the earlier ones. The sample must outlive the check. */
void tree_check_add(struct tree_check *check, const struct path_sample *sample,
		    problem_list *problems);

void tree_check_free(struct tree_check *check);

#endif
