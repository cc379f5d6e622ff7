/* The one list of all that a command writes.
 *
 * It is checked for clashes before anything is touched. The results are committed together, and
 * only if all of them are whole. The profile and the message log are kept after a failure too. */
#ifndef COVFOLD_RUN_OUTPUTS_H
#define COVFOLD_RUN_OUTPUTS_H

#include "base/output.h"
#include "base/vector.h"

enum output_role { OUTPUT_RESULT, OUTPUT_RECORD, OUTPUT_PROFILE, OUTPUT_LOG };

/* Zero it to begin. */
struct outputs {
	VECTOR(struct listed_output *) list; /* the results in the order of their commits */
	struct output *main;                 /* that of -o, or its default; may be NULL */
	struct output *record;  /* the capture for the history, which commits it; may be NULL */
	struct output *profile; /* may be NULL */
	struct output *log;     /* may be NULL */
};

/* Opens nothing. Returns NULL if `path` is. */
struct output *outputs_add(struct outputs *outputs, const char *path, enum output_role role);

/* Fails with ERROR_USAGE if two would go to one place. */
bool outputs_check(const struct outputs *outputs, struct error *error);

/* Whether a file goes to standard output, which is then no place for totals. */
bool outputs_take_stdout(const struct outputs *outputs);

/* Opens all but the log. Call it before the work, so that an unwritable one is known early. */
bool outputs_open(struct outputs *outputs, const char *spare_directory, struct error *error);

/* These two act on all the results; see output_prepare(). */
bool outputs_prepare(struct outputs *outputs, struct error *error);
bool outputs_commit(struct outputs *outputs, struct error *error);

/* Removes the results that were not committed. It allocates nothing. */
void outputs_discard(struct outputs *outputs);

void outputs_close(struct outputs *outputs);

#endif
