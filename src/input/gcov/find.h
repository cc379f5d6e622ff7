/* The inputs of a capture: finding them, pairing them, and accounting for them afterwards. */
#ifndef COVFOLD_INPUT_GCOV_FIND_H
#define COVFOLD_INPUT_GCOV_FIND_H

#include "driver/driver.h"
#include "engine/scan.h"
#include "gcov/pairing.h"

/* Zero it to begin. */
struct inputs {
	struct scan operands;
	struct scan build_directories;
	struct plan plan;
};

/* Fills the plan. Operands that hold nothing and counts without notes become problems. */
bool inputs_find(struct inputs *inputs, struct driver *driver);

/* How many files met each fate, and with -v which. */
void inputs_print_audit(const struct inputs *inputs, const struct driver *driver);

void inputs_free(struct inputs *inputs);

#endif
