/* Finds files by suffix. The workers read the directories, in one pass for each level of the tree.
 *
 * A directory is read once however many paths lead to it, so symlink loops and overlapping roots do
 * no harm. A path without symlinks is preferred as its name. Symlinks to files are always
 * listed. */
#ifndef COVFOLD_ENGINE_SCAN_H
#define COVFOLD_ENGINE_SCAN_H

#include "base/arena.h"
#include "base/file.h"
#include "engine/pool/pool.h"

struct scan_rules {
	const char *const *suffixes;    /* a static array that ends in NULL */
	const char *pattern;            /* a glob to use instead; NULL, or set before the fork */
	const char *const *passed_over; /* suffixes that are left out unless named; may be NULL */
	bool recursive;
	bool follow_links; /* to directories below the roots; a root is always followed */
	bool read_heads;

	/* Called in a worker for each wanted file below a root, which is dropped unless this
	 * returns true. May be NULL. */
	bool (*keeps)(int directory, const char *name, const struct file_entry *entry);

	/* Other files with these suffixes are only counted. NULL, or a static array as above. */
	const char *const *noted;
};

/* Zero it to begin. */
struct scan {
	struct arena arena;
	file_list files;         /* sorted by path; each path starts with its root as given */
	string_list links;       /* the links to directories that were followed */
	string_list empty_roots; /* the roots below which nothing was found */
	size_t noted;            /* how many files have one of the rules' `noted` suffixes */
};

/* A root is a directory or a single file. Anything unreadable is added to the pool's problems. */
bool scan_run(struct scan *scan, struct pool *pool, const string_list *roots,
	      const struct scan_rules *rules, struct error *error);

void scan_free(struct scan *scan);

#endif
