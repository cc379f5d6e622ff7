/* The plan: all that a run is to do.
 *
 * src/cli/plan.c makes it from the flags, the config file, --project and lcov's conventions, and
 * nothing below src/ sees those. It has two halves, because a build is read differently from a
 * tracefile, and only the search tells which the operands are. Once set, nothing changes. */
#ifndef COVFOLD_RUN_PLAN_H
#define COVFOLD_RUN_PLAN_H

#include "diff/changes.h"
#include "filter/finish.h"
#include "history/history.h"
#include "path/locator.h"
#include "report/report.h"
#include "tracefile/fragment.h"
#include "llvm/profile_kinds.h"

/* What the operands of a command can be. */
enum takes { TAKES_BUILDS = 1, TAKES_TRACEFILES = 2 };

/* Which data of a build is read. DATA_AUTO is all, but refuses a unit that has both kinds. The last
 * two are only in the settings: to the plan they are DATA_LLVM, with a choice of profiles. */
enum data_choice { DATA_AUTO, DATA_GCOV, DATA_LLVM, DATA_ALL, DATA_RAW, DATA_INDEXED };

/* The value of a choice that was not made. */
enum { UNCHOSEN = -1 };

/* One counts file of gcov's, or one notes file that has none; see inputs_split(). */
struct single_input;

/* Where the inputs are looked for. */
struct search {
	uint32_t takes; /* enum takes */
	string_list operands;
	string_list others; /* tracefiles for SIDE_OTHER: a baseline, or those of a set operation */
	string_list build_directories;

	/* After a suite was run test by test: those that did not have to run, and a tracefile with
	 * their data, or NULL. The operand has the others, and may be empty. */
	const struct roster *carried;
	const char *carried_data;

	const struct single_input *only; /* if not NULL, nothing else is looked for */
	enum data_choice data;
	enum profile_choice profiles;
	const char *info_pattern; /* may be NULL */
	bool is_recursive;
	bool follows_links;
	bool takes_sources;
	const char *cache_directory; /* may be NULL */
	bool skips_counts;
	bool may_take_idle;   /* the objects that never ran */
	bool follows_command; /* of `covfold run` */
	bool knows_da_files;  /* GCC 3.3's counts files, for run_zero() */
};

/* What is taken from the inputs. */
struct reading {
	struct kinds of_builds;
	struct kinds of_tracefiles;
	struct shard shard;
	struct span test;        /* the name to file a build's data under */
	bool test_per_directory; /* or else, where there is one, that of a subdirectory */
	bool keeps_tests;        /* if not, nothing needs the tests apart */
	bool takes_idle_objects; /* which never ran */
	bool unexecuted_blocks;
	bool restarts_begin_blocks; /* as in struct tracefile_options */
};

typedef VECTOR(struct report) report_list;

/* It must not move. */
struct plan {
	/* The first half */
	struct search search;
	struct pool_options pool;
	uint64_t cache_size;  /* how much input can be read again without the disk */
	struct places places; /* but for the root */
	struct severities severities;
	bool keeps_going; /* after bad input */
	report_list reports;
	uint32_t needs; /* of all the reports */
	struct comparands comparands;
	struct history history;
	string_list baseline; /* the user's, or the history's */
	struct gate_rules gate;
	bool is_of_component; /* the rules then have only that one, and the run keeps to it */
	bool judges;
	bool needs_rules;                 /* it fails if none applies */
	struct percent thresholds[KINDS]; /* of a command that is no gate */
	bool has_rules;                   /* a verdict or a threshold is asked for */
	bool keeps_to_changes;            /* nothing needs a source that the diff leaves alone */

	/* The second half */
	bool is_project;
	bool mentions_system_headers; /* if they are most of the sources */
	struct path_options path_options;
	struct path_rules *rules;
	struct locator_options locator_options;
	struct locator *locator;
	struct languages languages;
	struct reading reading;
	struct filter_options filter_options;
	struct filters filters;
	struct finisher finisher; /* as far as it does not depend on the data */
	int32_t dialect;          /* an enum dialect, or UNCHOSEN */
	struct kinds shown;       /* even if there are none of them */

	bool needs_all_shards;

	struct arena arena;
};

#endif
