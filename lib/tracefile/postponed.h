/* Reads the sections that the fold left in their inputs, all those of one source together.
 *
 * The inputs of a merge mostly come from one build, so their sections for a source differ only in
 * the counts. One is parsed, and the others are just compared with it. */
#ifndef COVFOLD_TRACEFILE_POSTPONED_H
#define COVFOLD_TRACEFILE_POSTPONED_H

#include "tracefile/reader.h"

/* The text of a section with one character for each count, and where those counts are added. */
struct section_pattern {
	struct buffer text;
	VECTOR(struct pattern_field) fields;
	VECTOR(struct field_value) values; /* of the text that is being compared */
};

/* Set the first four, and zero the rest, which is memory kept from one source to the next. */
struct postponed_reader {
	struct tracefile_reader *reader;
	const struct input_place *(*place_of)(void *context, uint32_t input);
	void (*note_style)(void *context, uint32_t input, const struct tracefile_style *style);
	void *context;

	VECTOR(struct reference) references;
	struct section_pattern pattern;
};

/* Returns all that the coverage has and refers to, in its arena. */
struct source postponed_read(struct postponed_reader *postponed, struct coverage *coverage,
			     problem_list *problems);

/* Frees its memory. It can still be used. */
void postponed_reader_free(struct postponed_reader *postponed);

#endif
