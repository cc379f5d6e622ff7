/* How many workers a run gets, how much memory, and where its temporary files go. */
#ifndef COVFOLD_DRIVER_RESOURCES_H
#define COVFOLD_DRIVER_RESOURCES_H

#include "cli/settings.h"
#include "engine/pool/pool.h"

/* Sets those three in `options`, from the settings or else from what the system allows. */
bool resources_choose(const struct settings *settings, struct pool_options *options,
		      struct error *error);

/* Returns the directory for temporary files. If memory is `confined`, a /tmp on a tmpfs is avoided,
 * because its files would count against the limit. */
const char *resources_temporary_directory(const struct settings *settings, bool confined);

void resources_print(const struct pool_options *options);

#endif
