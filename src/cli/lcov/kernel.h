/* Coverage of the running Linux kernel: what lcov's -c and -z do when no directory is named.
 *
 * The kernel's tree, normally in debugfs, has a file `reset` and repeats the absolute path of the
 * build, with a .gcda and a link to the .gcno for each object. Nothing is mounted or loaded here.
 */
#ifndef COVFOLD_CLI_LCOV_KERNEL_H
#define COVFOLD_CLI_LCOV_KERNEL_H

#include "cli/command.h"
#include "cli/lcov/request.h"

/* Sets the operands and the base directory of a capture, or the operand of the command below.
 * Fails with ERROR_USAGE if the tree is not there. */
bool kernel_prepare_capture(struct request *request, struct settings *settings,
			    struct error *error);
bool kernel_prepare_reset(struct request *request, struct settings *settings, struct error *error);

extern const struct command kernel_reset_command;

#endif
