/* `covfold init`: a first config file, from what a build shows. */
#ifndef COVFOLD_SETUP_INIT_H
#define COVFOLD_SETUP_INIT_H

#include "cli/command.h"

extern const struct command init_command;

#endif
