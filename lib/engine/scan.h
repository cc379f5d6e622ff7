/* Finds files by suffix, with the workers reading the directories.
 *
 * Each level of the tree is a pass. A directory is read once however many paths lead to it, so
 * link loops and overlapping roots do no harm, and it gets a name without links if it has one.
 * Links to files are always listed. */
#ifndef COVFOLD_ENGINE_SCAN_H
#define COVFOLD_ENGINE_SCAN_H

#include "base/arena.h"
#include "base/file.h"
#include "engine/pool/pool.h"

struct scan_rules {
	const char *const *suffixes; /* a static array that ends in NULL */
	const char *pattern; /* for names, in place of the suffixes; NULL, or older than the pool */
	bool recursive;
	bool follow_links; /* to directories below the roots; a root is always followed */
	bool read_heads;
};

/* Zero it to begin. */
struct scan {
	struct arena arena;
	file_list files;         /* by path, which is a root's spelling and then the way down */
	string_list links;       /* the links to directories that were followed */
	string_list empty_roots; /* the roots below which nothing was found */
};

/* A root is a directory or one file. What cannot be read goes to the pool's problems. */
bool scan_run(struct scan *scan, struct pool *pool, const string_list *roots,
	      const struct scan_rules *rules, struct error *error);

void scan_free(struct scan *scan);

#endif
