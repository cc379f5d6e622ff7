/* The directory that lcov's --list takes for its main heading. */
#ifndef COVFOLD_REPORT_PREFIX_H
#define COVFOLD_REPORT_PREFIX_H

#include "model/group.h"

/* The one that holds the most sources, or of those the longest, among those below which at most
 * `long_percent` of the names are longer than `room`. It ends in a slash, or is empty. */
struct span prefix_choose(const source_totals_list *sources, uint64_t room, uint32_t long_percent);

#endif
