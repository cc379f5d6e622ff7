/* The command lines of lcov, geninfo and genhtml, from 1.x to 2.5.
 *
 * A flag may have one dash or two, either case, and any unambiguous prefix. Up to 2.4, -d, -a,
 * -l and --summary took one value; in 2.5 they are switches beside a list of operands. Here each
 * takes the next word unless that is a flag, and further operands are allowed too. */
#ifndef COVFOLD_CLI_LCOV_FLAGS_H
#define COVFOLD_CLI_LCOV_FLAGS_H

#include "cli/lcov/request.h"

/* Settings that have no covfold option of the same name. */
#define SETTING_OPERATION "operation" /* the value is the flag's name */
#define SETTING_OPERAND "operand"
#define SETTING_DIRECTORY "directory"
#define SETTING_TRACEFILE "tracefile"
#define SETTING_IGNORED "ignored" /* the value is the name of a flag that deserves a warning */

/* `arguments` ends in NULL. Fails with ERROR_USAGE. */
bool flags_parse(char *const *arguments, const char *program, struct request *request,
		 struct error *error);

/* Returns the lcovrc setting that the flag `name` cancels, or NULL. */
const char *flags_opposite(const char *name);

void flags_print_help(const char *name);

#endif
