/* A pass that finds the main source of each notes file, reading no more of it than that takes. */
#ifndef COVFOLD_INPUT_GCOV_MAIN_SOURCES_H
#define COVFOLD_INPUT_GCOV_MAIN_SOURCES_H

#include "input/gcov/find.h"

/* As list_sources() in struct input_format. What is wrong with a file is left to the fold. */
bool gcov_list_main_sources(const struct gcov_files *files, const struct input_context *context,
			    source_visitor *visit, void *visitor, struct error *error);

#endif
