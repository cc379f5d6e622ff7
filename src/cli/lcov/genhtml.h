/* What genhtml's command line has beyond that of `covfold html`. */
#ifndef COVFOLD_CLI_LCOV_GENHTML_H
#define COVFOLD_CLI_LCOV_GENHTML_H

#include "cli/command.h"
#include "cli/lcov/request.h"

extern const struct command genhtml_command;

/* Adds covfold's options for the settings that have none of their own. */
void genhtml_add_implied_settings(struct request *request);

/* Sets what no option can, and returns the command to run. Returns NULL on failure. */
const struct command *genhtml_complete(const struct request *request, struct settings *settings,
				       problem_list *problems, struct error *error);

#endif
