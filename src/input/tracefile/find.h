/* TRACEFILE operands: from files, directories, globs, @lists and pipes to a list of inputs. */
#ifndef COVFOLD_INPUT_TRACEFILE_FIND_H
#define COVFOLD_INPUT_TRACEFILE_FIND_H

#include "base/arena.h"
#include "driver/driver.h"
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
		  struct driver *driver);

void operands_free(struct tracefile_inputs *inputs);

#endif
