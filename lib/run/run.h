/* The one drive through the pipeline, which every command that reads coverage takes:
 *
 *     run_start(), inputs_find(), the second half of the plan, run_read(), run_write(), run_stop()
 *
 * A step returns false after an error, or after problems that the user does not tolerate. Nothing
 * is printed. */
#ifndef COVFOLD_RUN_RUN_H
#define COVFOLD_RUN_RUN_H

#include "analysis/analyser.h"
#include "run/inputs.h"

/* What is known only once the inputs have been read. */
struct reduce_orders {
	struct tracefile_style style;
	bool only_builds;
	bool reads_fragments;
	struct tree_facts tree;
};

/* Set the plan, and zero the rest. It must not move. Workers have a copy. */
struct run {
	const struct plan *plan;
	problem_list problems;
	struct error error; /* for every call that can fail; its text is empty until one does */

	struct inputs inputs;
	struct results results; /* after run_read() */
	report_list reports;    /* those of the plan, with what they have made */
	bool lacks_data;        /* and the user does not tolerate that */

	struct changes changes;
	struct drift drift;
	struct selection selection;
	struct component_finder component; /* if the plan keeps to one */
	struct span commit;                /* that is checked out, if stamps are written */
	struct finisher finisher;
	struct analyser analyser;
	struct report_context context;
	struct buffer fragment_comments;
	struct buffer text;    /* of a source */
	struct buffer scratch; /* for the reports */
	bool has_orders;       /* in a worker */
};

/* Starts the workers. */
bool run_start(struct run *run);

/* Reads the inputs, analyses each source, and reaches the verdict if one is wanted. */
bool run_read(struct run *run);

/* Writes the reports, and ends the workers. The outputs are not committed. Before a report goes to
 * a stream, which may be the terminal, the pool's `watch` is called with no sample. */
bool run_write(struct run *run);

/* In place of all that follows run_start(): deletes the files of counts, and says how many. */
bool run_zero(struct run *run, size_t *count);

/* Reports that there is no data. Returns true only if the user tolerates that: not even
 * --keep-going replaces a file with nothing. */
bool run_no_data(struct run *run);

/* However the run went: stops the workers, and completes the list of problems. */
void run_stop(struct run *run);

void run_free(struct run *run);

/* Whether a source is among those that the user named, if any. */
static inline bool run_selects(const struct run *run, struct span path)
{
	return run->inputs.operands.sources.count == 0 ||
	       locator_selects(run->plan->locator, &run->selection, path);
}

/* Whether it is in the component that the user named, if any. */
bool run_is_about(struct run *run, struct span path, struct arena *arena);

/* For run_read(): the reduce pass, in which workers analyse each source and show it to the reports.
 */
bool run_reduce(struct run *run, const struct reduce_orders *orders);

/* In its place, for a run that has failed: reads what was postponed, so that all faults are named.
 */
void run_check_postponed(struct run *run);

/* Sets results.uncompiled. */
bool run_find_uncompiled(struct run *run);

#endif
