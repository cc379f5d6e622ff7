/* One part of a tracefile, as a series of windows that each hold whole lines.
 *
 * A large plain file is cut at arbitrary offsets. Each cut then moves on to just after the next
 * end_of_record that begins a line, so that the parts meet exactly and no section is torn. */
#ifndef COVFOLD_TRACEFILE_WINDOW_H
#define COVFOLD_TRACEFILE_WINDOW_H

#include "tracefile/decoder.h"

#define END_OF_RECORD SPAN("end_of_record")

struct input_part {
	struct input_place place;
	uint64_t start; /* 0 for the first part */
	uint64_t end;   /* UINT64_MAX for the last */
};

enum line_end { LINE_END_UNKNOWN, LINE_END_NEWLINE, LINE_END_RETURN };

struct window {
	struct input_part part;
	struct decoder *decoder;
	struct buffer *text;
	uint64_t offset;     /* of text->data in the decoded file */
	size_t used;         /* by the latest window */
	bool started;        /* the first cut has been found */
	uint64_t real_start; /* where that was */
	enum line_end line_end;
	bool has_returns; /* so far; the text may then differ from the file */
	bool at_end_of_file;
	bool finished;
};

/* `text` is memory to use. Call window_close() even if this fails. */
bool window_open(struct window *window, const struct input_part *part, struct buffer *text,
		 struct error *error);

/* Gives the next window, or an empty one at the end. Only the last may lack a final newline, and
 * the byte after a window can always be read. */
bool window_next(struct window *window, struct span *lines, struct error *error);

void window_close(struct window *window);

#endif
