/* TRACEFILE operands: from files, directories, globs, @lists and pipes to a list of inputs. */
#ifndef COVFOLD_SRC_OPERANDS_H
#define COVFOLD_SRC_OPERANDS_H

#include "base/arena.h"
#include "runner.h"
#include "tracefile/decoder.h"

struct tracefile_input {
	struct input_place place;
	uint64_t size; /* when it was found */
	enum side side;
};

/* Zero it to begin. */
struct tracefile_inputs {
	VECTOR(struct tracefile_input) list;
	struct arena arena;
};

/* Adds what the operands stand for. One that stands for nothing becomes a problem. What comes
 * through a pipe is copied to the coordinator's spool, so that it can be read again. */
bool operands_add(struct tracefile_inputs *inputs, const string_list *operands, enum side side,
		  struct runner *runner);

void operands_free(struct tracefile_inputs *inputs);

#endif
