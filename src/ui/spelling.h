/* Finds the known word that a mistyped one most likely means. */
#ifndef COVFOLD_UI_SPELLING_H
#define COVFOLD_UI_SPELLING_H

#include "base/error.h"
#include "base/span.h"

/* Set `typed` and zero the rest, then offer each known word. */
struct spelling {
	struct span typed;
	const char *nearest; /* NULL while nothing is near enough */
	size_t distance;
};

void spelling_offer(struct spelling *spelling, const char *word);

/* Sets a usage error about an unknown `what`, and returns false. `prefix` goes before both words.
 */
bool spelling_fail(const struct spelling *spelling, const char *what, const char *prefix,
		   struct error *error);

#endif
