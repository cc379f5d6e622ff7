/* The keys of lcovrc, old and new, and the settings that they stand for. */
#ifndef COVFOLD_CLI_LCOV_KEYS_H
#define COVFOLD_CLI_LCOV_KEYS_H

#include "cli/lcov/request.h"

enum key_result { KEY_TAKEN, KEY_UNKNOWN, KEY_REFUSED };

/* Adds the key's settings to `request`. Unless it returns KEY_TAKEN, the error says why not. */
enum key_result keys_apply(struct span key, const char *value, struct request *request,
			   struct error *error);

#endif
