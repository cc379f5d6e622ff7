/* One invocation of a command: its settings, and the one list of all that it writes.
 *
 * The list is checked for clashes before anything is touched. The results are committed together,
 * and only if all of them are whole. The profile and the message log are kept after a failure too.
 */
#ifndef COVFOLD_DRIVER_INVOCATION_H
#define COVFOLD_DRIVER_INVOCATION_H

#include "cli/command.h"
#include "report/report.h"

enum output_role { OUTPUT_RESULT, OUTPUT_PROFILE, OUTPUT_LOG };

struct listed_output {
	struct output output;
	enum output_role role;
	const struct report_format *format; /* of a result that is a report; or else NULL */
};

struct invocation {
	const struct command *command;
	const struct settings *settings;
	VECTOR(struct listed_output) outputs; /* the results in the order of their commits */
	struct output *main;                  /* that of -o, or its default; may be NULL */
	struct output *profile;               /* may be NULL */
	struct output *log;                   /* may be NULL */
};

/* Lists the outputs and opens the log. Call invocation_close() even if this fails. */
bool invocation_open(struct invocation *invocation, const struct command *command,
		     const struct settings *settings, struct error *error);

/* Opens the other outputs. Call it before the work, so that an unwritable one is known early. */
bool invocation_open_outputs(struct invocation *invocation, struct error *error);

/* These two act on all the results; see output_prepare(). The second fails if the log has. */
bool invocation_prepare_results(struct invocation *invocation, struct error *error);
bool invocation_commit_results(struct invocation *invocation, struct error *error);

/* Removes the results that were not committed. It allocates nothing. */
void invocation_discard_results(struct invocation *invocation);

/* Where to print totals and verdicts: standard output, unless a file goes there. */
FILE *invocation_results_stream(const struct invocation *invocation);

/* Returns `status`, or that of a failure to write the log. */
enum status invocation_close(struct invocation *invocation, enum status status);

#endif
