/* The line records of one object, as gcov would set them up before it sees any count.
 *
 * There is one shared record for each file and line. But functions that start on the same line,
 * such as the instances of a template, form a group, and each member has private records for
 * its own range of lines. A tracefile gives the sum of a line's records.
 *
 * Blocks are attached to records. Attachments decide how a record is counted and which branches
 * it reports. Everything lives in the arena. */
#ifndef COVFOLD_GCOV_LAYOUT_H
#define COVFOLD_GCOV_LAYOUT_H

#include "gcov/notes.h"

struct line_record {
	uint32_t file;
	uint32_t line;
	uint32_t owner;            /* a function, or NO_INDEX if the record is shared */
	uint32_t first_attachment; /* or NO_INDEX */
	uint32_t last_attachment;
};

struct attachment {
	uint32_t record;
	uint32_t function;
	uint32_t block;
	uint32_t next;    /* of the same record, always a later one; or NO_INDEX */
	bool leads;       /* the first of its function on this record */
	bool has_choices; /* the record reports the block's branches and conditions */
};

struct function_layout {
	struct slice attachments;
	bool reported; /* false if gcov would leave it out, or if nothing of it is wanted */
	bool grouped;
	bool is_idle; /* it is reported, but has no records; see idle.h */
};

struct layout {
	struct function_layout *functions; /* parallel to those of the notes */
	uint32_t *record_of; /* for each mention of a reported function; or NO_INDEX */
	struct line_record *records;
	uint32_t record_count;
	struct attachment *attachments;
	uint32_t attachment_count;
};

/* What to make records for. */
struct layout_scope {
	const bool *wanted;  /* by file */
	const bool *dropped; /* by function: left out, as artificial ones are; may be NULL */
	const bool *idle;    /* by function; may be NULL */
};

struct layout layout_build(const struct notes *notes, struct layout_scope scope,
			   struct arena *arena);

#endif
