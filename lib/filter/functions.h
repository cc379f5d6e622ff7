/* The steps on a source's functions that do not commute with adding, and so come last.
 * Each leaves the functions sorted. New names live in `arena`. */
#ifndef COVFOLD_FILTER_FUNCTIONS_H
#define COVFOLD_FILTER_FUNCTIONS_H

#include "base/arena.h"
#include "base/problem.h"
#include "model/source.h"

/* Whether the program was built with a demangler. */
bool functions_can_demangle(void);

/* Names may become equal, so functions_unite_namesakes() must follow. */
void functions_demangle(struct source *source, struct arena *arena);

/* Functions with one name become one, at the smallest start line. */
void functions_unite_namesakes(struct source *source, struct arena *arena, problem_list *problems);

/* A tracefile has one end line for all that start on a line. The largest is taken. */
void functions_agree_on_ends(struct source *source, problem_list *problems);

#endif
