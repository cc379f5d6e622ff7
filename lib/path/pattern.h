/* lcov's path patterns: `*` is any run of bytes, slashes too, `?` is any one character, and all
 * else stands for itself. A pattern may match anywhere in a path. */
#ifndef COVFOLD_PATH_PATTERN_H
#define COVFOLD_PATH_PATTERN_H

#include "base/span.h"

/* Takes at most the product of the two lengths. To test many patterns, see pattern_index.h. */
bool pattern_matches(const char *pattern, struct span path, bool ignore_case);

#endif
