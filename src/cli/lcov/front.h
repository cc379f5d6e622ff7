/* covfold as lcov or geninfo: their command lines, translated into its own commands. */
#ifndef COVFOLD_CLI_LCOV_FRONT_H
#define COVFOLD_CLI_LCOV_FRONT_H

#include "cli/command.h"

bool front_has_name(const char *name);

/* `arguments` ends in NULL. */
enum status front_run(const char *program, char *const *arguments);

#endif
