/* A verdict, for people and for CI systems. Each appends to `out`. */
#ifndef COVFOLD_GATE_PRESENT_H
#define COVFOLD_GATE_PRESENT_H

#include "gate/verdict.h"

/* Long lists are cut short, unless `in_full`. */
void present_as_table(const struct verdict *verdict, bool in_colour, bool in_full,
		      struct buffer *out);

/* It stops adding once `out` would pass `limit` bytes, and says so. Failures come first. */
void present_as_markdown(const struct verdict *verdict, size_t limit, struct buffer *out);

/* One object. */
void present_as_json(const struct verdict *verdict, struct buffer *out);

/* The name of a rule, in `title`. */
const char *ruling_title(const struct ruling *ruling, struct buffer *title);

/* One sentence on how a rule came out, which holds none of the user's text. */
void ruling_sentence(const struct ruling *ruling, struct buffer *out);

#endif
