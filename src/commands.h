/* The commands that take one invocation. */
#ifndef COVFOLD_COMMANDS_H
#define COVFOLD_COMMANDS_H

#include "cli/command.h"

extern const struct command capture_command;
extern const struct command gate_command;
extern const struct command html_command;
extern const struct command list_command;
extern const struct command merge_command;
extern const struct command profile_command;
extern const struct command show_command;
extern const struct command summary_command;
extern const struct command tests_command;
extern const struct command zero_command;

#endif
