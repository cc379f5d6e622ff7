/* Splits text into lines as a compiler does: a line ends at LF, at CRLF or at a lone CR, and the
 * last one needs no ending. Diffs do not use this, because git counts lines by LF alone. */
#ifndef COVFOLD_BASE_LINES_H
#define COVFOLD_BASE_LINES_H

#include <stdint.h>

#include "base/span.h"

struct lines {
	struct span rest; /* begins with the next line */
	uint32_t number;  /* of the line last returned; the first is 1 */
	/* The next LF and the next CR, or the end of the text. Each is searched for again only once
	 * it has been passed, so text with one kind of ending costs one memchr() per line. */
	const char *newline;
	const char *carriage_return;
};

struct lines lines_of(struct span text);

/* Sets *line to the next line, without its ending. Returns false at the end of the text. */
bool lines_next(struct lines *lines, struct span *line);

/* Replaces each lone CR with LF, for code that scans the bytes itself: afterwards every line ends
 * at an LF, and all offsets still hold. A CR in the last byte counts as lone. */
void lines_replace_lone_returns(char *text, size_t size);

#endif
