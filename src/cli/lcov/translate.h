/* Translates an lcov request into one of covfold's commands and its settings. */
#ifndef COVFOLD_CLI_LCOV_TRANSLATE_H
#define COVFOLD_CLI_LCOV_TRANSLATE_H

#include "cli/command.h"
#include "cli/lcov/request.h"

/* `request` must outlive the settings. Warnings go to `problems`. Returns NULL on failure. */
const struct command *translate(struct request *request, const char *program,
				struct settings *settings, problem_list *problems,
				struct error *error);

/* Sets the operands and the base directory of a capture, or the operand of the command below.
 * Fails with ERROR_USAGE if the tree is not there. */
bool kernel_prepare_capture(struct request *request, struct settings *settings,
			    struct error *error);
bool kernel_prepare_reset(struct request *request, struct settings *settings, struct error *error);

extern const struct command kernel_reset_command;

extern const struct command genhtml_command;

/* Adds covfold's options for the settings that have none of their own. */
void genhtml_add_implied_settings(struct request *request);

/* Sets what no option can, and returns the command to run. Returns NULL on failure. */
const struct command *genhtml_complete(const struct request *request, struct settings *settings,
				       problem_list *problems, struct error *error);

#endif
