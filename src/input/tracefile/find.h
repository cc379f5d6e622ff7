/* TRACEFILE operands: from files, directories, globs, @lists and pipes to a list of inputs. */
#ifndef COVFOLD_INPUT_TRACEFILE_FIND_H
#define COVFOLD_INPUT_TRACEFILE_FIND_H

#include "base/arena.h"
#include "input/format.h"
#include "tracefile/decoder.h"

struct found_tracefile {
	struct input_place place;
	uint64_t size; /* when it was found */
	enum side side;
};

/* Zero it to begin. */
struct tracefile_list {
	VECTOR(struct found_tracefile) list;
	struct arena arena;
};

/* Adds what the operands stand for. One that stands for nothing becomes a problem. What comes
 * through a pipe is copied to the coordinator's spool, so that it can be read again. What is
 * a build is added to `builds`, unless that is NULL. */
bool tracefiles_find(struct tracefile_list *inputs, const string_list *operands, enum side side,
		     string_list *builds, const struct input_context *context, struct error *error);

void tracefiles_free(struct tracefile_list *inputs);

#endif
