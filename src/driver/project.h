/* --project: finding the root, and the settings that the switch stands for. */
#ifndef COVFOLD_DRIVER_PROJECT_H
#define COVFOLD_DRIVER_PROJECT_H

#include "driver/setup.h"
#include "input/inputs.h"

/* After inputs_find(), and before setup_complete(): changes the setup's settings. It may run a pass
 * over the builds. */
bool project_apply(struct setup *setup, struct inputs *inputs, struct error *error);

#endif
