/* The commands, and the statuses that they exit with. */
#ifndef COVFOLD_CLI_COMMAND_H
#define COVFOLD_CLI_COMMAND_H

#include "cli/options.h"

/* Scripts depend on these numbers. */
enum status {
	STATUS_OK = 0,
	STATUS_GATE = 1, /* and nothing else went wrong */
	STATUS_USAGE = 2,
	STATUS_BAD_INPUT = 3,
	STATUS_SYSTEM = 4,
};

struct command {
	const char *name;
	enum command_bit bit;
	const char *operands;
	const char *summary;     /* one line */
	const char *description; /* a paragraph, with its line breaks */
	enum status (*run)(const struct settings *settings);
};

#define TRACEFILE_HELP                                                                 \
	"A TRACEFILE is a file (plain or gzip), a directory of .info files, a glob,\n" \
	"@LIST for the names in LIST, or - for standard input."

extern const struct command capture_command;
extern const struct command gate_command;
extern const struct command list_command;
extern const struct command merge_command;
extern const struct command profile_command;
extern const struct command summary_command;
extern const struct command zero_command;

#endif
