/* The command-line parser, and the values of options wherever they come from.
 *
 * Options and operands mix freely, and `--` ends the options. Long names must be given in full:
 * if abbreviations worked, every new option could break a script. */
#ifndef COVFOLD_CLI_ARGUMENTS_H
#define COVFOLD_CLI_ARGUMENTS_H

#include "cli/options.h"

/* `arguments` ends in NULL and must outlive the settings. Fails with ERROR_USAGE. */
bool arguments_parse(char *const *arguments, enum command_bit command, struct settings *settings,
		     struct error *error);

/* Sets the option. `value` is NULL for a switch, and must outlive the settings. Fails likewise. */
bool value_apply(const struct option_spec *spec, const char *value, enum option_origin origin,
		 struct settings *settings, struct error *error);

/* Reads the FORMAT:FILE of --report. Returns NULL, with ERROR_USAGE, if it is none. */
const struct report_format *value_as_report(const char *text, const char **path,
					    struct error *error);

/* Whether it is all digits. */
bool value_is_number(const char *text);

#endif
