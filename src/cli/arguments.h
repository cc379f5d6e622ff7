/* The command-line parser.
 *
 * Options and operands mix freely, and `--` ends the options. Long names must be given in full:
 * if abbreviations worked, every new option could break a script. */
#ifndef COVFOLD_CLI_ARGUMENTS_H
#define COVFOLD_CLI_ARGUMENTS_H

#include "cli/options.h"

/* `arguments` ends in NULL and must outlive the settings. Fails with ERROR_USAGE. */
bool arguments_parse(char *const *arguments, enum command_bit command, struct settings *settings,
		     struct error *error);

#endif
