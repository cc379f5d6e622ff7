/* The rate of lines over the commits of the history, up to this run. */
#ifndef COVFOLD_REPORT_TREND_H
#define COVFOLD_REPORT_TREND_H

#include "report/report.h"

struct trend_point {
	const char *commit; /* NULL for this run */
	struct ratio lines;
	double height; /* from 0 for the lowest rate to 1 for the highest */
};

/* The earliest first. It is empty unless there are two. */
typedef VECTOR(struct trend_point) trend;

/* `component` may be NULL, for all the sources of the run. */
trend trend_of(const struct report_writer *writer, const struct component *component);

#endif
