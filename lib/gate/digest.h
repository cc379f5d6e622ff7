/* The differences from the baseline that a verdict names, in bounded memory: the first ranges of
 * each list, and the files that lost most. */
#ifndef COVFOLD_GATE_DIGEST_H
#define COVFOLD_GATE_DIGEST_H

#include "base/arena.h"
#include "gate/delta.h"

enum { DIGEST_SIZE = 1000 };

struct named_lines {
	const char *path;
	struct line_range lines;
};

struct file_difference {
	char *path;
	struct ratio before; /* of lines */
	struct ratio now;
	uint64_t lost;
	uint64_t gained;
};

/* Zero it to begin. */
struct digest {
	VECTOR(struct named_lines) lists[DELTA_LISTS]; /* from DELTA_LOST on */
	uint64_t list_sizes[DELTA_LISTS];              /* with what was left out */
	VECTOR(struct file_difference) files;
	uint64_t file_count;
	struct arena arena;
};

/* `path` ends in NUL. */
void digest_add(struct digest *digest, struct span path, const struct totals *now,
		const struct delta *delta);

/* Sorts the files, the worst first. */
void digest_close(struct digest *digest);

void digest_free(struct digest *digest);

#endif
