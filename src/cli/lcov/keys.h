/* The keys of lcovrc, old and new, and what each asks for. */
#ifndef COVFOLD_CLI_LCOV_KEYS_H
#define COVFOLD_CLI_LCOV_KEYS_H

#include "cli/lcov/request.h"

enum key_result { KEY_TAKEN, KEY_UNKNOWN, KEY_REFUSED };

/* With any result but the first, the error says why. */
enum key_result keys_apply(struct span key, const char *value, struct request *request,
			   struct error *error);

#endif
