/* Errors and warnings, on standard error. */
#ifndef COVFOLD_UI_MESSAGES_H
#define COVFOLD_UI_MESSAGES_H

#include "base/buffer.h"
#include "base/output.h"
#include "ui/problem_table.h"

/* Scripts depend on these numbers. */
enum status {
	STATUS_OK = 0,
	STATUS_GATE = 1, /* and nothing else went wrong */
	STATUS_USAGE = 2,
	STATUS_BAD_INPUT = 3,
	STATUS_SYSTEM = 4,
	STATUS_COMMAND = 5, /* of `run`: the command or a test failed */
};

/* How messages are laid out. */
struct message_style {
	const char *program;
	const char *error; /* the word for that grade */
	const char *warning;
	bool class_comes_first;             /* "(class) text", not "text [class]" */
	const char *classes[PROBLEM_KINDS]; /* where set, shown in place of the problem table's */
	char help[64];                      /* the command that a usage error points to */
};

/* The style in force, for the caller to change. */
struct message_style *messages_style(void);

/* Copies all later messages to `log`, which is open, or is NULL to stop. */
void messages_copy_to(struct output *log);

/* Fails, once, if a message could not be copied. */
bool messages_check_log(struct error *error);

/* Prints the program's name and one line. Control characters, which could come from any file's
 * name or contents, are spelled out. */
void message_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same for each of the lines, which end in NUL. It frees them. */
void messages_print_all(struct buffer *lines);

/* Prints why the run cannot go on, and gives the status for that. */
enum status message_fatal(const struct error *error);

/* The status that these problems call for. */
enum status messages_status(const problem_list *problems, const struct severities *severities);

/* Sorts the problems and prints them: every error, and each kind of warning once, with a count
 * and a few examples (all of them if `verbose`). Each kind has its advice once. */
void messages_report(problem_list *problems, const struct severities *severities, bool verbose);

/* How many problems of that severity were reported so far: of one class, or of all if NULL. */
size_t messages_count(enum severity severity, const char *class);

#endif
