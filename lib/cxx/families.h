/* Which functions of a source are one: the instances of a template, and the variants that a
 * compiler makes of a constructor or by cloning. They start on one line, and share their name but
 * for its arguments. Other functions may start on that line too, as when a macro defines several.
 */
#ifndef COVFOLD_CXX_FAMILIES_H
#define COVFOLD_CXX_FAMILIES_H

#include "base/arena.h"
#include "model/source.h"

struct family_member {
	const struct function *function;
	const struct family_member *next;
};

struct family {
	const struct family_member *first; /* in the source's order */
	size_t size;
	uint64_t calls;
};

struct family_list {
	struct family *items; /* in the order of their first members */
	size_t count;
};

/* Sorts the functions from `first` up to `end`, which start on one line, into families. With
 * `as_one`, for lcov's `--filter function`, they are all one. The result lives in `arena`. */
struct family_list families_find(const struct function *first, const struct function *end,
				 bool as_one, struct arena *arena);

#endif
