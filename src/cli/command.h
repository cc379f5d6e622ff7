/* What a command is, and the statuses that it exits with. */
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

/* What the operands of a command can be. */
enum takes { TAKES_BUILDS = 1, TAKES_TRACEFILES = 2 };

struct invocation;
struct report_format;

/* The driver goes by these traits, and never asks which command is running. */
struct command {
	const char *name;
	enum command_bit bit;
	const char *operands;
	const char *summary;     /* one line */
	const char *description; /* a paragraph, with its line breaks */
	const char *usual;       /* the long options that its help leads with, between spaces */

	uint32_t takes;                     /* enum takes */
	const struct report_format *output; /* what -o writes; NULL if that is not a report */
	bool judges;                        /* it holds the coverage against the rules of a gate */

	enum status (*run)(struct invocation *invocation);
};

#endif
