/* The note of an index entry is a list of parts: two for the driver, then one for each report. */
#ifndef COVFOLD_REPORT_PARTS_H
#define COVFOLD_REPORT_PARTS_H

#include "engine/index.h"

enum { GATE_PART, NAME_CHECK_PART, FIRST_REPORT_PART };

struct entry_part {
	struct extent text;
	struct span note;
};

/* Begins a part, and returns where. The part's own note is then appended to `note`. */
size_t part_begin(struct buffer *note);
void part_end(struct buffer *note, size_t start, struct extent text);

/* Empty if the entry has fewer parts. The note is not aligned. */
struct entry_part part_of(const struct index_entry *entry, uint32_t number);

#endif
