/* The settings from an lcov command line and its lcovrc files. Most are named after the covfold
 * option that they become; translate.c handles the others. */
#ifndef COVFOLD_CLI_LCOV_REQUEST_H
#define COVFOLD_CLI_LCOV_REQUEST_H

#include "base/arena.h"
#include "base/error.h"
#include "base/option.h"

struct setting {
	const char *name;
	const char *value;         /* NULL for a switch */
	enum option_origin origin; /* FROM_DEFAULT if other settings imply it */
};

/* A zeroed request is empty. It borrows the names and copies the values. */
struct request {
	VECTOR(struct setting) settings; /* in the order in which they take effect */
	struct arena arena;
};

void request_add(struct request *request, const char *name, const char *value,
		 enum option_origin origin);

/* Removes the settings of that name that came from an lcovrc file or --rc. */
void request_overrule(struct request *request, const char *name);

/* Returns the last setting of that name, or NULL. */
const struct setting *request_find(const struct request *request, const char *name);

/* Returns the value of that setting, or `otherwise` if it has none. */
const char *request_value(const struct request *request, const char *name, const char *otherwise);

void request_free(struct request *request);

#endif
