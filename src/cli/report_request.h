/* The value of --report: a row of the table of reports, and a path. */
#ifndef COVFOLD_CLI_REPORT_REQUEST_H
#define COVFOLD_CLI_REPORT_REQUEST_H

#include "cli/command.h"
#include "report/formats.h"

struct report_request {
	const struct report_format *format;
	const char *path;
};

/* Reads FORMAT:FILE. Fails with ERROR_USAGE. */
bool report_request_parse(const char *text, struct report_request *request, struct error *error);

/* Fails with ERROR_USAGE if this run cannot give the report what it needs. */
bool report_check_needs(const struct report_format *format, const struct command *command,
			const struct settings *settings, struct error *error);

#endif
