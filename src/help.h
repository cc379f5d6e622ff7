/* The --help texts, on standard output. */
#ifndef COVFOLD_SRC_HELP_H
#define COVFOLD_SRC_HELP_H

#include "command.h"

void help_program(const struct command *const *commands, size_t count);
void help_command(const struct command *command);

#endif
