/* The options of the report that `covfold show` prints. */
#ifndef COVFOLD_REPORT_SHOW_H
#define COVFOLD_REPORT_SHOW_H

#include <stdbool.h>
#include <stdint.h>

#define NO_CONTEXT UINT32_MAX

struct show_options {
	uint32_t context; /* lines of source around each finding; NO_CONTEXT for no source at all */
	bool full;        /* all of each source */
	bool in_colour;
};

#endif
