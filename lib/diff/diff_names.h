/* The names of files in the headers of a unified diff. */
#ifndef COVFOLD_DIFF_DIFF_NAMES_H
#define COVFOLD_DIFF_DIFF_NAMES_H

#include "base/arena.h"

/* A copy of the name that begins `text`. It is in C's quotes, or else ends at a tab. */
struct span diff_name_read(struct span text, struct arena *arena);

/* Copies the two names of one file, which `text` has with `separator` between them. */
void diff_name_read_pair(struct span text, struct span separator, struct span names[2],
			 struct arena *arena);

/* What is left of the new name without b/, or whatever stands for that: the directories and name
 * that both end in. If there are none, it is all of the new name. */
struct span diff_name_without_prefix(struct span old, struct span fresh);

#endif
