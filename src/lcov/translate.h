/* From what was asked of lcov to one of covfold's commands and its settings. */
#ifndef COVFOLD_SRC_LCOV_TRANSLATE_H
#define COVFOLD_SRC_LCOV_TRANSLATE_H

#include "command.h"
#include "lcov/request.h"

/* `request` must outlive the settings, whose persona is set. NULL, with PROBLEM_USAGE, on failure.
 */
const struct command *translate(struct request *request, struct settings *settings,
				struct error *error);

#endif
