/* Translates an lcov request into one of covfold's commands and its settings. */
#ifndef COVFOLD_CLI_LCOV_TRANSLATE_H
#define COVFOLD_CLI_LCOV_TRANSLATE_H

#include "cli/command.h"
#include "cli/lcov/request.h"

/* `request` must outlive the settings. Warnings go to `problems`. Returns NULL on failure. */
const struct command *translate(struct request *request, const char *program,
				struct settings *settings, problem_list *problems,
				struct error *error);

#endif
