/* Two looks at the names of all the sources of a build: for a file that is there under two of them,
 * and for a result that is mostly the system's headers. */
#ifndef COVFOLD_DRIVER_NAME_CHECK_H
#define COVFOLD_DRIVER_NAME_CHECK_H

#include "driver/setup.h"
#include "report/report.h"

/* In a worker: appends what name_check_run() needs of one source. */
void name_check_add_source(const struct setup *setup, const struct source_view *view,
			   struct buffer *note);

bool name_check_run(const struct setup *setup, const struct results *results,
		    problem_list *problems, struct error *error);

#endif
