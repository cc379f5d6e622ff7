/* The text of a source file, by line. A line ends at LF, CRLF or CR, as it does for the compiler.
 * Nothing is worked out until it is asked for. */
#ifndef COVFOLD_CXX_TEXT_H
#define COVFOLD_CXX_TEXT_H

#include <stdint.h>

#include "base/arena.h"

/* Set the first two and zero the rest. */
struct source_text {
	struct span bytes; /* less than 2 GiB */
	struct arena *arena;
	uint32_t *starts; /* of each line, and then the end */
	uint32_t line_count;
	const char *code;
	const struct outline *outline;
};

uint32_t text_line_count(struct source_text *text);

/* Without its line ending; empty if there is no such line. Lines count from 1. */
struct span text_line(struct source_text *text, uint32_t number);

/* The same line as C or C++ code, trimmed. Comments are blanked, and literals hold only `_`. */
struct span text_code(struct source_text *text, uint32_t number);

/* The number of the line that holds the byte at `offset`. */
uint32_t text_line_at(struct source_text *text, uint32_t offset);

/* The lines from `first` to `last`, with their endings. Both exist. */
struct span text_lines(struct source_text *text, uint32_t first, uint32_t last);

/* Its outline as C or C++; see outline.h. */
const struct outline *text_outline(struct source_text *text);

#endif
