/* The description of an option. The command line has a table of them, and so has each report. */
#ifndef COVFOLD_BASE_OPTION_H
#define COVFOLD_BASE_OPTION_H

#include "base/vector.h"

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

/* What a run must have for an option to have any effect. */
enum option_use {
	USE_ALWAYS,
	USE_BUILD,     /* a build among its inputs */
	USE_TRACEFILE, /* a tracefile among them */
	USE_FILTERS,   /* a question to which the filters apply */
	USE_MARKERS,   /* something that looks for markers */
	USE_REGION_FILTER,
	USE_BRANCH_FILTER,
	USE_BLANK_FILTER,
	USE_TRIVIAL_FILTER,
	USE_TESTS_SUM, /* no need to keep the tests apart */
};

struct report_format;

struct option_spec {
	uint32_t commands; /* a bit for each that takes it; a report leaves this to the command line
			    */
	char letter;       /* or 0 */
	const char *name;
	enum option_type type;
	size_t field;      /* an offset into the settings, or into the report's options */
	const char *value; /* what the help calls it */
	const char *help;
	const char *const *choices; /* ends in NULL */
	const char *alias;          /* another long name, or NULL */
	enum option_path path;
	enum option_use use;
	bool has_commas; /* one value may be a list, with commas between its items */
	const struct report_format *report; /* that it belongs to, or NULL; likewise */
};

/* The values of an OPTION_WHEN. */
enum when { WHEN_AUTO, WHEN_ALWAYS, WHEN_NEVER };

#define WHEN_NAMES                              \
	{                                       \
		"auto", "always", "never", NULL \
	}

enum option_origin { FROM_DEFAULT, FROM_CONFIG, FROM_FLAG };

struct given_option {
	const struct option_spec *spec;
	const void *field;
	enum option_origin origin;
};

/* The options that were given, each once. */
typedef VECTOR(struct given_option) given_list;

/* Where the value of `field` came from. */
static inline enum option_origin option_origin(const given_list *given, const void *field)
{
	enum option_origin origin = FROM_DEFAULT;

	for (size_t i = 0; i < given->count; i++)
		if (given->items[i].field == field && given->items[i].origin > origin)
			origin = given->items[i].origin;
	return origin;
}

#endif
