/* The --help texts, on standard output. */
#ifndef COVFOLD_CLI_HELP_H
#define COVFOLD_CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

/* The commands end in NULL. */
void help_program(const struct command *const *commands, FILE *stream);
void help_command(const struct command *command, bool in_full);

/* For contrib/completion: a line for each command or option, with its name, what its value is
 * called, its choices and its help. Tabs part them, and `-` stands for none. */
void help_complete_program(const struct command *const *commands);
void help_complete_command(const struct command *command);

#endif
