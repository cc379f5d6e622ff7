/* The fast path of the tracefile reader: DA, BRDA, FN and FNDA records in their usual form.
 * Whatever it leaves, records.h can parse. */
#ifndef COVFOLD_TRACEFILE_PLAIN_RECORDS_H
#define COVFOLD_TRACEFILE_PLAIN_RECORDS_H

#include "tracefile/records.h"

/* Takes such lines off the front of *lines, and counts them in the parser's `place`. The byte after
 * *lines must be readable. */
void plain_records_parse(struct record_parser *parser, struct span *lines);

#endif
