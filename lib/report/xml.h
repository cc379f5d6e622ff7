/* What the XML reports share. */
#ifndef COVFOLD_REPORT_XML_H
#define COVFOLD_REPORT_XML_H

#include "base/buffer.h"
#include "model/source.h"

/* Appends `lead`, which ends in an opening quote, the number, and the closing quote. */
void xml_add_number(struct buffer *out, struct span lead, uint64_t number);

/* The branches of `line`. *next is the first block that may be on it, and moves on. */
struct ratio branches_on(const struct source *source, uint32_t line, size_t *next);

#endif
