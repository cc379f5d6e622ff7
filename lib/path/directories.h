/* Sets of directories that can be asked whether they hold a path.
 *
 * Compilers record $PWD, links and all, and the user may well spell that directory another way.
 * So if the text of a path does not settle it, its ancestors are compared by identity. */
#ifndef COVFOLD_PATH_DIRECTORIES_H
#define COVFOLD_PATH_DIRECTORIES_H

#include "base/arena.h"
#include "base/file.h"

struct known_directory {
	struct span path;
	struct file_identity identity; /* zero if it does not exist here */
};

typedef VECTOR(struct known_directory) directory_set;

/* `path` is absolute and normalized, ends in NUL, and must outlive the set. */
void directories_add(directory_set *set, struct span path);

/* By the text alone, in either case. */
bool directories_hold_ignoring_case(const directory_set *set, struct span path);

/* If the absolute `path` lies below one of them, *rest is the part below the deepest. */
bool directories_hold(const directory_set *set, struct span path, struct span *rest,
		      struct arena *scratch);

#endif
