/* From an option's text to its field in the settings, wherever the text came from. */
#ifndef COVFOLD_CLI_VALUES_H
#define COVFOLD_CLI_VALUES_H

#include "cli/options.h"

/* `value` is NULL for an option that takes none, and must outlive the settings. Fails with
 * ERROR_USAGE. */
bool value_apply(const struct option_spec *spec, const char *value, struct settings *settings,
		 struct error *error);

/* Whether `text` is digits and nothing else. */
bool value_is_number(const char *text);

#endif
