/* The numbers in a tracefile's records. Blanks around a field do not matter. */
#ifndef COVFOLD_TRACEFILE_FIELDS_H
#define COVFOLD_TRACEFILE_FIELDS_H

#include <stdint.h>

#include "base/span.h"

/* Digits alone, up to UINT32_MAX. */
bool field_number(struct span field, uint32_t *number);

enum count_form { COUNT_BAD, COUNT_GOOD, COUNT_NEGATIVE };

/* Any decimal number, since Perl and JavaScript print large ones as 2e+20. It saturates, a
 * fraction is rounded up, and a negative one gives 0. */
enum count_form field_count(struct span field, uint64_t *count);

#endif
