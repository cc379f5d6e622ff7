/* What the user asked for: the values of all options, for whichever command. */
#ifndef COVFOLD_CLI_SETTINGS_H
#define COVFOLD_CLI_SETTINGS_H

#include <stdint.h>
#include <stdio.h>

#include "filter/filters.h"
#include "gate/rules.h"
#include "path/locator.h"
#include "path/path_rules.h"
#include "report/html/options.h"
#include "report/show.h"
#include "report/tests/options.h"
#include "tracefile/fragment.h"

#define CONFIG_NAME ".covfold.yaml"

enum when { WHEN_AUTO, WHEN_ALWAYS, WHEN_NEVER };

/* Which data of a build is read. DATA_AUTO is gcov's if there is any, and otherwise LLVM's. */
enum data_choice { DATA_AUTO, DATA_GCOV, DATA_LLVM, DATA_ALL };

/* The value of a choice that was not made. */
enum { UNCHOSEN = -1 };

/* Where another program's command line asks for that program's ways. Zeroed, they are covfold's. */
struct conventions {
	bool output_per_input;      /* a capture writes a tracefile beside each input */
	bool zero_deletes_da;       /* files with that suffix, GCC 3.3's, count as counts files */
	bool hides_file_counts;     /* how many files were read or deleted is told only with -v */
	bool quiet_hides_totals;    /* even those of `summary` */
	bool zero_threshold_is_off; /* so it passes even with no data */
	bool plain_patterns;        /* they match a relative name only as it stands */
	bool html_is_directory;     /* even if its name ends in .html */
	bool only_lcov_markers;     /* gcovr's mean nothing */
	bool as_lcov_1x;            /* its summary and columns, and no data is only a warning */
	bool restarts_begin_blocks; /* as in struct tracefile_options */

	const char *summary_title; /* in place of the usual one; may be NULL */

	/* As in struct list_options */
	bool list_abbreviates;
	uint32_t list_width;
	uint32_t list_long_percent;

	/* Prints the first threshold that was missed, after the totals. May be NULL. */
	void (*print_missed)(enum kind kind, struct ratio ratio, struct percent limit,
			     FILE *results);
};

/* Strings are borrowed from the command line, or live in the arena. */
struct settings {
	string_list operands;
	bool help;

	/* Where the settings come from */
	const char *config;
	const char *foreign_config; /* the nearest that was passed over for its owner */
	bool no_config;
	string_list flags;       /* the names of the options on the command line */
	string_list from_config; /* and of those that the config file set */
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
	string_list comments;
	string_list reports;
	bool forget_tests;

	/* The findings of `show` */
	struct show_options show;
	int32_t colour; /* an enum when */

	struct html_options html;
	struct tests_options tests;
	const char *affected_since;

	/* The list */
	int32_t order; /* an enum list_order */
	bool by_directory;
	uint32_t depth;

	/* Gates */
	struct percent fail_under[KINDS];
	struct percent fail_under_changed;
	struct percent max_drop;
	struct gate_rules gate; /* as the config file has them */
	const char *diff;
	const char *since;
	string_list baseline;

	/* Running */
	uint32_t workers; /* 0 for all the processors */
	uint64_t memory;  /* bytes; 0 for what the system allows */
	const char *temporary_directory;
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
