/* What a worker does with each path in the reduce: it runs the filters, and then shows the result
 * to the gate and to each report. */
#ifndef COVFOLD_DRIVER_REDUCER_H
#define COVFOLD_DRIVER_REDUCER_H

#include "driver/gating.h"

/* Set the first two and add the reports before the pool starts; zero the rest. */
struct reducer {
	const struct setup *setup;
	const struct gating *gating;
	struct report_context context;
	VECTOR(struct report) reports;
	uint32_t needs;    /* of all the reports */
	bool checks_names; /* name_check.h */

	/* Each worker's own */
	struct finisher finisher;
	struct buffer text;
	struct buffer scratch; /* for the reports */
};

void reducer_add_report(struct reducer *reducer, const struct report_format *format,
			struct output *output);

/* What is known only once the inputs have been read. */
struct reduce_orders {
	struct tracefile_style style;
	bool fragment; /* the result is a part of a capture */
	bool only_builds;
	bool reads_fragments;
	bool may_have_tests;
};

/* Runs the reduce pass. `input_names` is as in struct finisher. */
bool reducer_run(struct reducer *reducer, struct pipeline *pipeline,
		 const struct reduce_orders *orders, const string_list *input_names,
		 struct totals *totals, struct error *error);

void reducer_free(struct reducer *reducer);

#endif
