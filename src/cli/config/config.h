/* .covfold.yaml: options for every command, and the rules of the gate. See covfold.yaml(5). */
#ifndef COVFOLD_CLI_CONFIG_CONFIG_H
#define COVFOLD_CLI_CONFIG_CONFIG_H

#include "cli/command.h"

/* Reads the file that the settings name, or else the nearest that belongs to the user, to root or
 * to the owner of the checkout. Sets what the flags, which have been parsed, leave open.
 * Fails with ERROR_USAGE. */
bool config_apply(const struct command *command, struct settings *settings, struct error *error);

#endif
