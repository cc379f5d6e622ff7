/* --fail-under-lines and its like. */
#ifndef COVFOLD_DRIVER_THRESHOLDS_H
#define COVFOLD_DRIVER_THRESHOLDS_H

#include <stdio.h>

#include "cli/settings.h"

bool thresholds_are_set(const struct settings *settings);

bool threshold_is_missed(const struct settings *settings, const struct totals *totals,
			 enum kind kind);

/* Says which are missed, if any. `results` is where the totals were printed. */
bool thresholds_hold(const struct settings *settings, const struct totals *totals, FILE *results);

#endif
