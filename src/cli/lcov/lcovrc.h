/* lcovrc files and --rc.
 *
 * Every --config-file is read. With none, the first of $HOME/.lcovrc, $LCOV_HOME/etc/lcovrc,
 * /etc/lcovrc and /usr/local/etc/lcovrc is. $COVFOLD_LCOV_VERSION overrides the files, and each
 * --rc comes last. */
#ifndef COVFOLD_CLI_LCOV_LCOVRC_H
#define COVFOLD_CLI_LCOV_LCOVRC_H

#include "cli/lcov/request.h"
#include "model/problem.h"

/* Reads the files and keys that `flags` selects, and adds their settings to `request`. Faults that
 * lcov lets the user tolerate go to `problems`; the others fail with ERROR_USAGE. */
bool lcovrc_read(const struct request *flags, struct request *request, problem_list *problems,
		 struct error *error);

enum key_result { KEY_TAKEN, KEY_UNKNOWN, KEY_REFUSED };

/* Adds the key's settings to `request`. Unless it returns KEY_TAKEN, the error says why not. */
enum key_result keys_apply(struct span key, const char *value, struct request *request,
			   struct error *error);

#endif
