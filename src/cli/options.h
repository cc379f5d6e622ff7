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
};

/* What an option does to its field. */
enum option_type {
	OPTION_HEADING, /* not an option: a heading in the help */
	OPTION_SET,     /* bool */
	OPTION_CLEAR,   /* bool */
	OPTION_COUNT,   /* uint32_t: how often it was given */
	OPTION_TEXT,    /* const char *, not empty */
	OPTION_NAME,    /* const char *, may be empty */
	OPTION_LIST,    /* string_list, one item each time it is given */
	OPTION_CHOICE,  /* int32_t: an index into `choices` */
	OPTION_WHEN,    /* the same, but only after `=`; alone, it means the second choice */
	OPTION_NUMBER,  /* uint32_t, not 0 */
	OPTION_LINES,   /* uint32_t, may be 0 */
	OPTION_BITS,    /* uint32_t: a bit for each of `choices` in a list with commas */
	OPTION_LARGE,   /* uint64_t */
	OPTION_PERCENT, /* struct percent */
	OPTION_MEMORY,  /* uint64_t: bytes, given in megabytes */
	OPTION_SHARD,   /* struct shard */
	OPTION_WORKERS, /* uint32_t; as in lcov, the number may be left out */
};

/* Where a value has a path, which in a config file is relative to that file. */
enum option_path {
	PATH_NONE,
	PATH_WHOLE,
	PATH_OR_LIST,     /* or @ and then the path of a list */
	PATH_AFTER_COLON, /* FORMAT:FILE */
};

struct option_spec {
	uint32_t commands;
	char letter; /* or 0 */
	const char *name;
	enum option_type type;
	size_t field;      /* an offset into struct settings */
	const char *value; /* what the help calls it */
	const char *help;
	const char *const *choices; /* ends in NULL */
	const char *alias;          /* another long name, or NULL */
	enum option_path path;
	bool has_commas; /* one value may be a list, with commas between its items */
};

/* Ends in an entry with no commands. */
extern const struct option_spec option_table[];

/* The option of one of the `commands` with this long name; NULL if there is none. */
const struct option_spec *option_find(uint32_t commands, struct span name);

struct settings settings_default(void);
void settings_free(struct settings *settings);

#endif
