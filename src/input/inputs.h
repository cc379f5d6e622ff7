/* The inputs of one run: the table of formats, and the steps that go through all of them. */
#ifndef COVFOLD_INPUT_INPUTS_H
#define COVFOLD_INPUT_INPUTS_H

#include "cli/command.h"
#include "input/format.h"

/* A format that the command takes. */
struct open_format {
	const struct input_format *format;
	void *self;
};

/* Set the context, and zero the rest. It must not move. */
struct inputs {
	struct input_context context;
	VECTOR(struct open_format) formats;

	bool has_builds; /* after inputs_find() */

	bool found_any; /* after inputs_read() */
	struct input_findings findings;
};

/* Before the pool starts. */
void inputs_open(struct inputs *inputs);

/* Sorts the operands among the formats, and finds their files. */
bool inputs_find(struct inputs *inputs, struct error *error);

/* As in struct input_format. */
bool inputs_list_sources(const struct inputs *inputs, source_visitor *visit, void *visitor,
			 struct error *error);

/* Runs a fold pass for each format that has units. */
bool inputs_read(struct inputs *inputs, struct pipeline *pipeline, struct error *error);

/* What open() returned for `format`, which the command takes. */
void *inputs_state(const struct inputs *inputs, const struct input_format *format);

/* As in struct input_format, but the first is never NULL. */
const char *inputs_explain_empty(const struct inputs *inputs);
void inputs_audit(const struct inputs *inputs, struct buffer *lines);

void inputs_close(struct inputs *inputs);

#endif
