/* Finds, among many wildcard patterns, the few that could match a path, in a time that depends on
 * the path and not on the number of patterns.
 *
 * A pattern can only match a path that contains all of its literal parts. The index files each
 * pattern under the part that the fewest others have, in a trie. The caller then tests the
 * candidates by its own rules, so the index serves lcov's patterns and the shell's alike. */
#ifndef COVFOLD_PATH_PATTERN_INDEX_H
#define COVFOLD_PATH_PATTERN_INDEX_H

#include "base/span.h"
#include "base/vector.h"

/* Positions in the list of patterns. */
typedef VECTOR(uint32_t) pattern_numbers;
/* It also drops repeats. */
void pattern_numbers_sort(pattern_numbers *numbers);

enum pattern_syntax {
	PATTERN_LCOV,  /* `*` and `?` */
	PATTERN_SHELL, /* also `[...]`; a leading `./`, `/` or star and slash may match nothing */
};

/* The index does not borrow the patterns. */
struct pattern_index *pattern_index_new(const string_list *patterns, enum pattern_syntax syntax);

/* Replaces *candidates with the patterns that could match `path`, with or without regard to case,
 * in ascending order. */
void pattern_index_find(const struct pattern_index *index, struct span path,
			pattern_numbers *candidates);

/* `index` may be NULL. */
void pattern_index_free(struct pattern_index *index);

/* Unless `is_whole`, it may match any part of the path. It takes at most the product of the two
 * lengths. */
bool pattern_matches(const char *pattern, struct span path, bool is_whole, bool ignore_case);

#endif
