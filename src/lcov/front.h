/* covfold as lcov or geninfo: their command lines, translated onto its own commands. */
#ifndef COVFOLD_SRC_LCOV_FRONT_H
#define COVFOLD_SRC_LCOV_FRONT_H

#include "command.h"

bool front_has_persona(const char *name);

/* `arguments` ends in NULL. */
enum status front_run(const char *persona, char *const *arguments);

#endif
