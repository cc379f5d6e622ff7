/* What a command is. */
#ifndef COVFOLD_CLI_COMMAND_H
#define COVFOLD_CLI_COMMAND_H

#include "cli/options.h"
#include "ui/messages.h"

struct invocation;

/* The plan goes by these traits, and nothing asks which command is running. */
struct command {
	const char *name;
	enum command_bit bit;
	const char *operands;
	const char *summary;     /* one line */
	const char *description; /* a paragraph, with its line breaks */
	const char *usual;       /* the long options that --help lists, between spaces */

	uint32_t takes;                      /* enum takes */
	const struct report_format *output;  /* goes to -o, or to standard output; may be NULL */
	const struct report_format *closing; /* is printed after the messages; may be NULL */
	bool judges;                         /* it holds the coverage against the rules of a gate */
	bool asks_about_tests; /* so they stay apart, and its diff is one that the data is from
				  before */

	bool finds_build; /* if it has no operand */

	enum status (*run)(struct invocation *invocation);

	/* For a command that takes several invocations: makes them. May be NULL. */
	enum status (*drive)(const struct command *command, struct settings *settings);
};

#endif
