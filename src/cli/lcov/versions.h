/* Versions of lcov: the one that covfold poses as, and that of the user's own genhtml. */
#ifndef COVFOLD_CLI_LCOV_VERSIONS_H
#define COVFOLD_CLI_LCOV_VERSIONS_H

#include "base/buffer.h"
#include "cli/lcov/request.h"
#include "tracefile/dialect.h"

/* The environment variable that asks for lcov 1.x. It is an lcovrc key too. */
#define VERSION_VARIABLE "COVFOLD_LCOV_VERSION"

/* Sets *version to the 1.x version that the request asks for, or to NULL for the default.
 * Fails with ERROR_USAGE for a version that covfold cannot pose as. */
bool versions_find_1x(const struct request *request, const char **version, struct error *error);

/* `version_1x` may be NULL. */
void versions_print(const char *program, const char *version_1x);

/* Returns the richest dialect that the first real genhtml in PATH reads, and appends the reason to
 * `why`. It runs that genhtml with --version. */
enum dialect versions_dialect_for_genhtml(struct buffer *why);

#endif
