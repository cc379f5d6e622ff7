/* --report: the outputs besides the tracefile. */
#ifndef COVFOLD_DRIVER_REPORTS_H
#define COVFOLD_DRIVER_REPORTS_H

#include "cli/options.h"
#include "engine/pipeline.h"
#include "gate/verdict.h"
#include "report/summary.h"

enum report_format {
	REPORT_COBERTURA,
	REPORT_SONAR,
	REPORT_JSON,
	REPORT_CSV,
	REPORT_MARKDOWN,

	/* These need a gate. */
	REPORT_JUNIT,
	REPORT_GITHUB,
	REPORT_COBERTURA_CHANGED,
	REPORT_FORMATS
};

struct report_request {
	enum report_format format;
	const char *path;
};

/* Reads FORMAT:FILE. Fails with ERROR_USAGE. */
bool report_request_parse(const char *text, struct report_request *request, struct error *error);

bool report_suits(enum report_format format, enum command_bit command,
		  const struct settings *settings);

struct report {
	enum report_format format;
	struct output output;
};

/* Zeroed, there are none. */
struct reports {
	VECTOR(struct report) list;
	uint32_t formats; /* a bit for each that is in the list */
	struct span base; /* the directory that reports for a repository name their sources from */
};

/* Call this before the pool starts, and reports_close() even if it fails. */
bool reports_open(struct reports *reports, const struct settings *settings,
		  enum command_bit command, struct span base, struct error *error);

/* For the pipeline. */
struct extra_texts reports_texts(const struct reports *reports);

/* What there is to report. */
struct results {
	const struct totals *totals;
	const struct summary_rows *rows;
	const struct gate_rules *rules;
	const struct verdict *verdict; /* NULL but in a gate */
	const struct changes *changes; /* NULL without a diff */
};

bool reports_write(struct reports *reports, struct pipeline *pipeline,
		   const struct results *results, struct error *error);

void reports_close(struct reports *reports);

#endif
