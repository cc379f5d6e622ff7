/* What the user asked for: the values of all options, for whichever command. */
#ifndef COVFOLD_CLI_SETTINGS_H
#define COVFOLD_CLI_SETTINGS_H

#include "report/options.h"
#include "run/plan.h"

/* Where another program's command line asks for that program's ways. Zeroed, they are covfold's. */
struct conventions {
	bool output_per_input;      /* a capture writes a tracefile beside each input */
	bool zero_deletes_da;       /* files with that suffix, GCC 3.3's, count as counts files */
	bool is_terse;              /* what was read, deleted or written is told only with -v */
	uint32_t quiet_for_totals;  /* how many -q hide them, even under `summary`; or 0 */
	bool zero_threshold_is_off; /* so it passes even with no data */
	bool plain_patterns;        /* they match a relative name only as it stands */
	bool html_is_directory;     /* even if its name ends in .html */
	bool html_is_optional;
	bool hides_unused;          /* no report has a figure for unused code */
	bool only_lcov_markers;     /* gcovr's mean nothing */
	bool as_lcov_1x;            /* its rows and columns, and no data is only a warning */
	bool restarts_begin_blocks; /* as in struct tracefile_options */
};

/* For `covfold run`. */
struct running {
	char *const *command; /* the words after `--`, up to a NULL; or NULL */
	bool appends;
	bool is_per_test;
	const char *reused;

	/* It sets these for the steps that it takes. */
	bool has_failed;              /* the command, or a test */
	bool follows_command;         /* so only raw profiles are new */
	bool starts_at_data;          /* as in struct comparands */
	const struct roster *carried; /* these two as in struct search */
	const char *carried_data;
};

/* Strings are borrowed from the command line, or live in the arena. Once an option is set,
 * the settings must not move. */
struct settings {
	string_list operands;
	bool help;
	bool full_help;

	/* Where the settings come from */
	const char *config;
	const char *foreign_config; /* the nearest that was passed over for its owner */
	bool no_config;
	given_list given;
	struct arena arena;

	/* Inputs */
	bool project;
	int32_t data; /* an enum data_choice */
	bool all;
	bool no_all;
	bool initial;
	bool follow;
	bool no_recursion;
	bool test_per_directory;
	struct shard shard;
	string_list intersect;
	string_list subtract;
	const char *info_pattern;

	/* Coverage. As in lcov, a --no- form wins wherever it stands. */
	bool functions;
	bool no_functions;
	bool branches;
	bool no_branches;
	bool conditions;
	bool no_conditions;

	/* Filters */
	bool no_markers;
	bool no_source_level;
	bool unexecuted_blocks;
	bool count_excluded;
	struct filter_options filters;
	struct languages languages;

	/* Paths */
	struct path_options paths;
	struct locator_options places;

	/* Output */
	const char *output;
	const char *test_name;
	int32_t dialect; /* an enum dialect, or UNCHOSEN */
	bool demangle;
	bool checksums;
	bool no_checksums;
	string_list reports;
	void **report_options; /* parallel to report_formats */
	bool forget_tests;

	/* Gates */
	struct percent fail_under[KINDS];
	struct percent fail_under_changed;
	struct percent max_drop;
	struct gate_rules gate; /* as the config file has them */
	const char *diff;
	const char *since;
	string_list baseline;
	const char *history;
	bool records;
	uint32_t most_captures;
	const char *component;

	/* Running */
	struct running running;
	uint32_t workers; /* 0 for all the processors */
	uint64_t memory;  /* bytes; 0 for what the system allows */
	const char *temporary_directory;
	bool no_cache;
	const char *profile;
	bool stats;

	/* Messages */
	string_list ignored_classes; /* each may hold several, with commas between */
	bool keep_going;
	bool strict;
	int32_t progress; /* an enum when */
	uint32_t quiet;
	uint32_t verbose;
	const char *message_log;

	struct conventions conventions;
};

#endif
