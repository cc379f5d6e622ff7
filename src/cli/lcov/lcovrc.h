/* lcovrc files and --rc.
 *
 * Every --config-file is read, or else the first of $HOME/.lcovrc, $LCOV_HOME/etc/lcovrc,
 * /etc/lcovrc and /usr/local/etc/lcovrc; and then each --rc. */
#ifndef COVFOLD_CLI_LCOV_LCOVRC_H
#define COVFOLD_CLI_LCOV_LCOVRC_H

#include "cli/lcov/request.h"
#include "model/problem.h"

/* Adds to `request` what the files and keys that `flags` lead to ask for. What lcov lets the user
 * tolerate goes to `problems`. Fails with ERROR_USAGE. */
bool lcovrc_read(const struct request *flags, struct request *request, problem_list *problems,
		 struct error *error);

#endif
