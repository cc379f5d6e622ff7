/* Errors and warnings, on standard error. */
#ifndef COVFOLD_DRIVER_MESSAGES_H
#define COVFOLD_DRIVER_MESSAGES_H

#include "cli/command.h"
#include "driver/problem_table.h"

/* Names the command whose --help a usage error points to. */
void messages_set_command(const char *name);

/* From now on, messages are laid out as that program's are: "lcov" or "geninfo". */
void messages_set_persona(const char *name);

/* Copies all later messages to `path`, unless that is NULL. */
bool messages_open_log(const char *path, struct error *error);

/* Gives `status`, or that of a failure to write the log. */
enum status messages_close_log(enum status status);

/* Prints the program's name and one line. Control characters, which could come from any file's
 * name or contents, are spelled out. */
void message_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints why the run cannot go on, and gives the status for that. */
enum status message_fatal(const struct error *error);

/* The status that these problems call for. */
enum status messages_status(const problem_list *problems, const struct severities *severities);

/* Sorts the problems and prints them: every error, and each kind of warning once, with a count
 * and a few examples (all of them if `verbose`). Each kind ends with its cure. */
void messages_report(problem_list *problems, const struct severities *severities, bool verbose);

/* Appends lcov's closing tally of the messages so far. */
void messages_tally(struct buffer *out);

#endif
