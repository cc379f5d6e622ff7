/* What a report's `write` works with. A typical one is:
 *
 *     buffer_add(writer->out, HEAD);
 *     for (const struct written_source *source = NULL; writer_next(writer, &source);)
 *             writer_copy_text(writer, source->part.text);
 *     buffer_add(writer->out, TAIL);
 *     return true;
 *
 * A failure to read the index or to write is sticky, and report_write() looks for it. */
#ifndef COVFOLD_REPORT_WRITER_H
#define COVFOLD_REPORT_WRITER_H

#include "report/parts.h"
#include "report/report.h"

struct written_source {
	struct span path; /* it ends in NUL */
	struct totals totals;
	struct entry_part part; /* what the report's `source` made */
	struct span delta;      /* for delta_decode() */
};

struct report_writer {
	const struct report *report;
	const struct results *results;
	struct buffer *out; /* append to this; it may be emptied by any call below */
	struct error *error;

	struct emitter emitter;
	struct index_walk walk;
	struct written_source source;
};

/* Moves *source to the next source that has records, by path; or to the first, if it is NULL.
 * Returns false after the last. A report may walk the sources more than once. */
bool writer_next(struct report_writer *writer, const struct written_source **source);

/* Appends text that a worker made, such as a source's `part.text`. */
void writer_copy_text(struct report_writer *writer, struct extent text);

/* The same for the text of every source. */
void writer_copy_texts(struct report_writer *writer);

/* Appends such text to `to` instead. */
bool writer_read_text(struct report_writer *writer, struct extent text, struct buffer *to);

#endif
