/* Which of an object's sources the compiler was given. Coverage data does not say, so this goes by
 * the names. */
#ifndef COVFOLD_PATH_MAIN_SOURCE_H
#define COVFOLD_PATH_MAIN_SOURCE_H

#include "base/span.h"

/* Whether `object` is named after the source `name`, as a.gcno, a.c.gcno and app-a.gcno are after
 * a.c. */
bool is_named_after(struct span object, struct span name);

/* The index of the name that `object` is named after, or else of the first compiled source, or else
 * `count`. */
size_t main_source_of(struct span object, const struct span *names, size_t count);

#endif
