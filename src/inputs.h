/* The inputs of a capture: finding them, pairing them, and accounting for them afterwards. */
#ifndef COVFOLD_SRC_INPUTS_H
#define COVFOLD_SRC_INPUTS_H

#include "engine/scan.h"
#include "gcov/pairing.h"
#include "runner.h"

/* Zero it to begin. */
struct inputs {
	struct scan operands;
	struct scan build_directories;
	struct plan plan;
};

/* Fills the plan. Operands that hold nothing and counts without notes become problems. */
bool inputs_find(struct inputs *inputs, struct runner *runner);

/* How many files met each fate, and with -v which. */
void inputs_print_audit(const struct inputs *inputs, const struct runner *runner);

void inputs_free(struct inputs *inputs);

#endif
