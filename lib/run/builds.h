/* Finds the build that a command is about, if the user names none. */
#ifndef COVFOLD_RUN_BUILDS_H
#define COVFOLD_RUN_BUILDS_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

/* If `operands` is empty, this adds the one build at or below the working directory, if there is
 * one. Several are an error that names them. */
bool builds_find_one(string_list *operands, struct arena *arena, struct error *error);

#endif
