/* The ways in which lcov behaves and prints, and which scripts rely on. */
#ifndef COVFOLD_CLI_LCOV_CONVENTIONS_H
#define COVFOLD_CLI_LCOV_CONVENTIONS_H

#include "cli/settings.h"

struct conventions lcov_conventions(void);

/* From now on, messages are laid out as those of `program` are. */
void lcov_use_message_style(const char *program);

/* Prints lcov's closing count of the messages so far. */
void lcov_print_message_summary(FILE *stream);

#endif
