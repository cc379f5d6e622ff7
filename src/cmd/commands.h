/* The commands. Each is in a file of its own. */
#ifndef COVFOLD_CMD_COMMANDS_H
#define COVFOLD_CMD_COMMANDS_H

#include "cli/command.h"

#define TRACEFILE_HELP                                                                 \
	"A TRACEFILE is a file (plain or gzip), a directory of .info files, a glob,\n" \
	"@LIST for the names in LIST, or - for standard input."

#define INPUT_HELP                                                                          \
	"An INPUT is a build directory, which is read as with --project, or a tracefile:\n" \
	"a file (plain or gzip), a directory of .info files, a glob, @LIST for the names\n" \
	"in LIST, or - for standard input."

extern const struct command capture_command;
extern const struct command gate_command;
extern const struct command html_command;
extern const struct command list_command;
extern const struct command merge_command;
extern const struct command profile_command;
extern const struct command show_command;
extern const struct command summary_command;
extern const struct command tests_command;
extern const struct command zero_command;

/* For lcov's command line: answers settings.tests.question, with the options of a merge. */
extern const struct command inputs_command;

#endif
