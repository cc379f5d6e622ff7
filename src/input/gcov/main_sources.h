/* A pass that finds the main source of each notes file, reading no more of it than that takes. */
#ifndef COVFOLD_INPUT_GCOV_MAIN_SOURCES_H
#define COVFOLD_INPUT_GCOV_MAIN_SOURCES_H

#include "input/gcov/find.h"

/* Set `input` before the workers are forked. Zero the rest, which is each worker's own. */
struct notes_peek {
	const struct input_context *input;
	const char *path;
	const struct file_window *window;
	size_t names_seen;
	struct notes notes;
	struct arena arena;
};

/* As list_sources() in struct input_format. What is wrong with a file is left to the fold. */
bool gcov_list_main_sources(const struct gcov_files *files, struct notes_peek *peek,
			    source_visitor *visit, void *visitor, struct error *error);

#endif
