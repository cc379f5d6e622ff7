/* `covfold run`: zero, the tests, and then the reports, each an invocation of its own. */
#ifndef COVFOLD_TESTING_RUN_H
#define COVFOLD_TESTING_RUN_H

#include "cli/command.h"

extern const struct command run_command;

#endif
