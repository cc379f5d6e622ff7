/* Problems: what is found to be wrong while the work goes on. They are collected in lists, and
 * reported together at the end.
 *
 * lib/ only describes them. Whether a kind is an error or a warning, how it is printed and which
 * exit status follows is decided in src/ui/problem_table.c. */
#ifndef COVFOLD_MODEL_PROBLEM_H
#define COVFOLD_MODEL_PROBLEM_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/vector.h"

/* In the order of reporting. */
enum problem_kind {
	/* The run cannot go on. */
	PROBLEM_USAGE,
	PROBLEM_SYSTEM,

	/* Trouble that the run recovered from. */
	PROBLEM_FEWER_WORKERS,
	PROBLEM_WORKER_LOST,

	/* Remarks on paths and results. A clean build can have them, so --strict leaves them alone.
	 */
	PROBLEM_MOVED,
	PROBLEM_TWO_NAMES,
	PROBLEM_TWO_TREES,
	PROBLEM_OUTSIDERS,
	PROBLEM_BOTH_INPUTS,
	PROBLEM_LEFT_OVER,
	PROBLEM_NOTHING_RAN, /* a project has notes and no counts */
	PROBLEM_NOT_IN_DIFF,
	PROBLEM_NO_LINES,
	PROBLEM_SELECTION,
	PROBLEM_HISTORY,
	PROBLEM_SHARED_POOL,
	PROBLEM_SHARED_COUNTS,

	/* Oddities in the input that lose no data. */
	PROBLEM_PARTLY_EMPTY,
	PROBLEM_RAW_PROFILE_EMPTY,
	PROBLEM_FUNCTION_HASH,
	PROBLEM_NEWER_FORMAT,
	PROBLEM_NEGATIVE_COUNT,
	PROBLEM_FUNCTION_LINES,
	PROBLEM_EDITED,
	PROBLEM_BASELINE_TEXT,
	PROBLEM_NAME,
	PROBLEM_NO_SOURCE,
	PROBLEM_TWO_PLACES,
	PROBLEM_NOT_FOUND,
	PROBLEM_MARKER,
	PROBLEM_REACHED,
	PROBLEM_NO_LETTERS,
	PROBLEM_UNUSED,
	PROBLEM_IGNORED_SETTING,
	PROBLEM_FOREIGN_CONFIG,
	PROBLEM_SHARDS_MISSING,

	/* Faults in an lcovrc, which stop the run unless the user tolerates them. */
	PROBLEM_LCOVRC_USAGE,
	PROBLEM_LCOVRC_FORMAT,

	/* Lost data, and data that is not to be trusted. */
	PROBLEM_UNREADABLE,
	PROBLEM_CHANGED,
	PROBLEM_ORPHANED,
	PROBLEM_STALE,
	PROBLEM_TRUNCATED,
	PROBLEM_CORRUPT,
	PROBLEM_OLDER_FORMAT,
	PROBLEM_LLVM_UNPAIRED,
	PROBLEM_LLVM_DAMAGED,
	PROBLEM_TWO_KINDS,
	PROBLEM_UNSUPPORTED,
	PROBLEM_TRACEFILE_CUT,
	PROBLEM_TRACEFILE_FORMAT,
	PROBLEM_TRACEFILE_RECORD,
	PROBLEM_UNKNOWN_FUNCTION,
	PROBLEM_TRACEFILE_EMPTY,
	PROBLEM_REVISIONS,
	PROBLEM_EXCESSIVE,
	PROBLEM_DIFF,
	PROBLEM_NOT_APPLIED,
	PROBLEM_AMBIGUOUS,
	PROBLEM_SHARDS_NEEDED,
	PROBLEM_NO_TESTS,
	PROBLEM_NO_DATA,
	PROBLEM_ALL_EXCLUDED,
	PROBLEM_NONE_SELECTED,

	PROBLEM_KINDS
};

static inline bool problem_ends_run(enum problem_kind kind)
{
	return kind <= PROBLEM_SYSTEM;
}

static inline bool problem_concerns_input(enum problem_kind kind)
{
	return kind >= PROBLEM_PARTLY_EMPTY;
}

static inline bool problem_loses_data(enum problem_kind kind)
{
	return kind >= PROBLEM_UNREADABLE;
}

static inline bool problem_is_in_lcovrc(enum problem_kind kind)
{
	return kind == PROBLEM_LCOVRC_USAGE || kind == PROBLEM_LCOVRC_FORMAT;
}

/* Returns the kind of problem to report for an error that the run continues after. */
enum problem_kind problem_of_error(enum error_kind kind);

struct problem {
	enum problem_kind kind;
	char *file;    /* the file at fault; empty if there is no single one */
	uint32_t line; /* 0 if the text gives the place, or there is none */
	char *text;    /* the cause */
};

typedef VECTOR(struct problem) problem_list;

void problems_add(problem_list *problems, enum problem_kind kind, const char *file, uint32_t line,
		  const char *format, ...) __attribute__((format(printf, 5, 6)));

/* Adds the read faults that this process has noted since the last call; see base/read_fault.h. */
void problems_add_read_faults(problem_list *problems);

/* Sorts by kind and place and drops duplicates, so that the order does not depend on which worker
 * found what. */
void problems_sort(problem_list *problems);

/* Leaves the list empty and fit for reuse. */
void problems_free(problem_list *problems);

enum severity { SEVERITY_SILENT, SEVERITY_WARNING, SEVERITY_ERROR };

struct severities {
	enum severity of[PROBLEM_KINDS];
};

/* The first kind among the problems that is an error, or PROBLEM_KINDS. */
enum problem_kind problems_first_error(const problem_list *problems,
				       const struct severities *severities);

/* Whether any of them, from the index `first` on, has lost data. */
bool problems_lost_data(const problem_list *problems, size_t first);

#endif
