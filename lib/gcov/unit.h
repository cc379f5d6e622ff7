/* Units: one notes file with all of its counts files, from the disk into a fold table.
 *
 * The notes are parsed once. Each file is checked whole before anything is folded: bad notes
 * add nothing, a bad counts file adds nothing, and neither do the notes if all their counts
 * files are bad. A unit that never had any adds its lines, functions and branches at zero. */
#ifndef COVFOLD_GCOV_UNIT_H
#define COVFOLD_GCOV_UNIT_H

#include "base/file.h"
#include "gcov/line_count.h"
#include "model/fold.h"
#include "model/problem.h"

struct unit {
	const struct file_entry *notes;
	const struct file_entry **counts;
	size_t counts_count;
	const char *key;    /* the notes' path below their operand or build directory */
	const char **tests; /* parallel to the counts; may be NULL */
};

/* The source files that one notes file names. */
struct unit_sources {
	const char *notes;
	struct span directory; /* where the compiler ran; may be empty */
	const struct span *names;
	size_t count;
	const struct span *spellings; /* parallel to the names, before they were normalized */
	bool never_ran;               /* the unit has no counts file */
	uint64_t made;                /* the time of the notes */
	uint8_t *origins; /* zeroed; the locator may set an enum origin for each name. May be NULL.
			   */
};

/* Sets paths[i] to the name that the tracefile gives to names[i], or to an empty span to leave
 * that file out. The paths end in NUL and must last until the next call. */
typedef void unit_locator(void *context, const struct unit_sources *sources, struct span *paths,
			  problem_list *problems);

struct unit_options {
	bool functions;
	bool branches;
	bool conditions;
	bool routes;            /* where each branch leads */
	bool source_level;      /* see cleanup.h and notes_reveal_coroutines() */
	bool unexecuted_blocks; /* see unexecuted.h */
	bool by_test;           /* see unit_fold() */
	struct span test;       /* unless by_test */
	unit_locator *locate;
	void *locate_context;
};

/* Set the options and zero the rest, which is memory kept from one unit to the next. */
struct unit_reader {
	struct unit_options options;
	struct arena arena;
	struct buffer bytes;
	struct notes notes;
	struct line_counter counter;
	double waited; /* for counts_file_read() */
};

/* The size of all its files. */
uint64_t unit_bytes(const struct unit *unit);

/* How much memory reading it takes at most, for anything that a compiler has been seen to emit. */
uint64_t unit_need(const struct unit *unit);

/* Appends the form in which a unit travels to a worker, which begins with the notes' path and a
 * NUL. */
void unit_encode(const struct unit *unit, struct buffer *encoded);

/* Only a hint: starts to fetch the files of an encoded unit. */
void unit_prefetch(struct span encoded);

/* Adds an encoded unit to `fold`, and whatever is wrong with it to `problems`.
 *
 * With options.by_test, its records are added at zero under no test name, and the hits of each
 * counts file (see hits.h) under that file's test. They are added at once, so that memory does not
 * grow with the tests, and they stay if a later counts file shows the notes to be bad. */
void unit_fold(struct unit_reader *reader, struct span encoded, struct fold *fold,
	       problem_list *problems);

/* Frees its memory. The reader can still be used. */
void unit_reader_free(struct unit_reader *reader);

#endif
