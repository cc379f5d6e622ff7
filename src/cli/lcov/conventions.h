/* The parts of lcov's behaviour and output that scripts rely on. */
#ifndef COVFOLD_CLI_LCOV_CONVENTIONS_H
#define COVFOLD_CLI_LCOV_CONVENTIONS_H

#include "cli/settings.h"

struct conventions lcov_conventions(bool is_1x);

/* Lays out all later messages as lcov does, under the name `program`. */
void lcov_use_message_style(const char *program);

/* Prints lcov's closing count of the messages so far. */
void lcov_print_message_summary(FILE *stream);

#endif
