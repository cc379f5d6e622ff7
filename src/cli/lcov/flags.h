/* The command lines of lcov and geninfo, from 1.x to 2.5.
 *
 * A name takes one dash or two, either case, and any prefix that no other has. Up to 2.4, -d, -a,
 * -l and --summary took one value; in 2.5 they are switches beside a list of operands. Here each
 * takes the next word if that is no flag, and further operands are allowed too. */
#ifndef COVFOLD_CLI_LCOV_FLAGS_H
#define COVFOLD_CLI_LCOV_FLAGS_H

#include "cli/lcov/request.h"

/* The front end's own names for what it finds. */
#define SETTING_OPERATION "operation" /* the name of its flag */
#define SETTING_OPERAND "operand"
#define SETTING_DIRECTORY "directory"
#define SETTING_TRACEFILE "tracefile"

/* `arguments` ends in NULL. Fails with ERROR_USAGE. */
bool flags_parse(char *const *arguments, bool as_geninfo, struct request *request,
		 struct error *error);

/* The setting that a flag for `name` is the opposite of, or NULL. */
const char *flags_opposite(const char *name);

void flags_print_help(const char *name, bool as_geninfo);

#endif
