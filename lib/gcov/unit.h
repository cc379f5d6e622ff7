/* Units: one notes file with all of its counts files, from the disk into a fold table.
 *
 * The notes are parsed once. Each file is checked whole before anything is folded: bad notes
 * add nothing, a bad counts file adds nothing, and neither do the notes if all their counts
 * files are bad. A unit that never had any adds its lines, functions and branches at zero. */
#ifndef COVFOLD_GCOV_UNIT_H
#define COVFOLD_GCOV_UNIT_H

#include "base/buffer.h"
#include "gcov/line_count.h"
#include "model/fold.h"

struct unit {
	const char *notes;
	const char **counts;
	size_t counts_count;
	uint64_t bytes;  /* of all its files */
	const char *key; /* the notes' path below their operand or build directory */
};

/* The source files that one notes file names. */
struct unit_sources {
	const char *notes;
	struct span directory; /* where the compiler ran; may be empty */
	const struct span *names;
	size_t count;
};

/* Sets paths[i] to the name that the tracefile gives to names[i], or to an empty span to leave
 * that file out. The paths end in NUL and must last until the next call. */
typedef void unit_locator(void *context, const struct unit_sources *sources, struct span *paths,
			  problem_list *problems);

struct unit_options {
	bool functions;
	bool branches;
	bool conditions;
	struct span test;
	unit_locator *locate;
	void *locate_context;
};

/* Set the options and zero the rest, which is memory kept from one unit to the next. */
struct unit_reader {
	struct unit_options options;
	struct arena arena;
	struct buffer notes_bytes;
	struct buffer counts_bytes;
	struct notes notes;
	struct line_counter counter;
};

/* Appends the form in which a unit travels to a worker: its paths, each ending in NUL. */
void unit_encode(const struct unit *unit, struct buffer *encoded);

/* Adds an encoded unit to `fold`, and whatever is wrong with it to `problems`. */
void unit_fold(struct unit_reader *reader, struct span encoded, struct fold *fold,
	       problem_list *problems);

void unit_reader_free(struct unit_reader *reader);

#endif
