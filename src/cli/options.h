/* The table of options. The parser, --help and a test of the manual page all walk it. */
#ifndef COVFOLD_CLI_OPTIONS_H
#define COVFOLD_CLI_OPTIONS_H

#include "cli/settings.h"

/* One bit a command. */
enum command_bit {
	FOR_CAPTURE = 1,
	FOR_MERGE = 2,
	FOR_SUMMARY = 4,
	FOR_LIST = 8,
	FOR_ZERO = 16,
	FOR_GATE = 32,
	FOR_PROFILE = 64,
	FOR_SHOW = 128,
	FOR_HTML = 256,
	FOR_TESTS = 512,
	FOR_RUN = 1024,
	FOR_INIT = 2048,
};

enum { ANY_COMMAND = INT32_MAX };

/* The options of the commands, with those of the reports among them. The last has no commands. */
const struct option_spec *option_table(void);

/* The option of one of the `commands` with this long name; NULL if there is none. */
const struct option_spec *option_find(uint32_t commands, struct span name);

/* Where its value is kept. */
void *option_field(const struct option_spec *spec, struct settings *settings);

struct settings settings_default(void);

/* Where the option with this long name was set. */
enum option_origin settings_origin(const struct settings *settings, const char *name);

/* The options of a report; NULL if it has none. */
void *settings_of_report(const struct settings *settings, const struct report_format *format);

void settings_free(struct settings *settings);

#endif
