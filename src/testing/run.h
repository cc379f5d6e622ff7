/* `covfold run`: zero, the tests, and then the reports, each an invocation of its own. */
#ifndef COVFOLD_TESTING_RUN_H
#define COVFOLD_TESTING_RUN_H

#include "cli/command.h"

enum status run_and_show(const struct command *command, struct settings *settings);

#endif
