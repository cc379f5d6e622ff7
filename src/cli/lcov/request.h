/* What an lcov command line and its lcovrc files ask for, under the names of covfold's options.
 * The few names that no option has are the front end's own. */
#ifndef COVFOLD_CLI_LCOV_REQUEST_H
#define COVFOLD_CLI_LCOV_REQUEST_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

struct setting {
	const char *name;
	const char *value; /* NULL for a switch */
	bool from_lcovrc;
};

/* Zero it to begin. Names must outlive it; values are copied. */
struct request {
	VECTOR(struct setting) settings; /* in the order in which they take effect */
	struct arena arena;
};

void request_add(struct request *request, const char *name, const char *value, bool from_lcovrc);

/* Forgets what lcovrc files and --rc said under `name`. */
void request_overrule(struct request *request, const char *name);

/* The last of that name, or NULL. */
const struct setting *request_find(const struct request *request, const char *name);

/* Its value, or `otherwise`. */
const char *request_value(const struct request *request, const char *name, const char *otherwise);

void request_free(struct request *request);

#endif
