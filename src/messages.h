/* Errors and warnings, on standard error. */
#ifndef COVFOLD_SRC_MESSAGES_H
#define COVFOLD_SRC_MESSAGES_H

#include "command.h"
#include "policy.h"

/* Names the command whose --help a usage error points to. */
void messages_set_command(const char *name);

/* Prints "covfold: " and one line. Control characters, which could come from any file's name
 * or contents, are spelled out. */
void message_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints why the run cannot go on, and gives the status for that. */
enum status message_fatal(const struct error *error);

/* The status that these problems call for. */
enum status messages_status(const problem_list *problems, const struct policy *policy);

/* Sorts the problems and prints them: every error, and each kind of warning once, with a count
 * and a few examples (all of them if `verbose`). Each kind ends with its cure. */
void messages_report(problem_list *problems, const struct policy *policy, bool verbose);

#endif
