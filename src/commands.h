/* The commands. */
#ifndef COVFOLD_COMMANDS_H
#define COVFOLD_COMMANDS_H

#include "cli/command.h"

/* In the order of the help, and then NULL. */
extern const struct command *const commands[];

/* Those that lcov's command line also runs. */
extern const struct command capture_command;
extern const struct command list_command;
extern const struct command merge_command;
extern const struct command summary_command;
extern const struct command tests_command;
extern const struct command zero_command;

#endif
