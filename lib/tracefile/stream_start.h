/* Tells from the start of a stream whether it is worth copying. A stream may never end. */
#ifndef COVFOLD_TRACEFILE_STREAM_START_H
#define COVFOLD_TRACEFILE_STREAM_START_H

#include "model/problem.h"
#include "tracefile/decoder.h"

enum stream_start { STREAM_UNDECIDED, STREAM_HAS_SECTION, STREAM_REFUSED };

/* `copy` is what has come so far, and may end anywhere. The stream is refused, with a problem, if
 * its first record is not one of a tracefile, or if its first 16 MiB have no SF record. */
enum stream_start stream_start_check(const struct input_place *copy, problem_list *problems);

#endif
