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

struct tracefile_inputs {
	VECTOR(struct tracefile_input) list;
	struct arena arena;
	int spool; /* holds what came through pipes, so that workers can read it, and read it again
		    */
	uint64_t spooled;
};

/* Call this before the pool starts, so that the workers have the spool. Call operands_close()
 * even if it fails. */
bool operands_open(struct tracefile_inputs *inputs, struct runner *runner);

/* Adds what the operands stand for. One that stands for nothing becomes a problem. */
bool operands_add(struct tracefile_inputs *inputs, const string_list *operands, enum side side,
		  struct runner *runner);

void operands_close(struct tracefile_inputs *inputs);

#endif
