/* Whether GCC optimised an object. No flag in the notes tells, but the shapes of its functions do.
 * An optimiser copies tests, and turns them round, so that their counts no longer say what a
 * condition did. */
#ifndef COVFOLD_GCOV_OPTIMISATION_H
#define COVFOLD_GCOV_OPTIMISATION_H

#include "gcov/notes.h"

enum optimisation {
	OPTIMISED,
	PERHAPS_PLAIN, /* it is too small to show either, so the order of its arcs is not trusted */
	PLAIN,
};

enum optimisation optimisation_of(const struct notes *notes, struct arena *arena);

#endif
