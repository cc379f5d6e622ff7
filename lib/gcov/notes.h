/* Notes reader: turns one .gcno file into functions, arcs and the lines that blocks list.
 *
 * It applies no counting rule. The whole file is checked: every block and file
 * index in the result is in range, and every array is in proportion to the file's size.
 *
 * A zeroed struct notes is ready for use, and reading into it again reuses its memory. The
 * result borrows from `arena`. */
#ifndef COVFOLD_GCOV_NOTES_H
#define COVFOLD_GCOV_NOTES_H

#include "base/file.h"
#include "base/table.h"
#include "gcov/format.h"

#define NO_INDEX UINT32_MAX

enum { ENTRY_BLOCK = 0, EXIT_BLOCK = 1 };

enum arc_flag {
	ARC_ON_TREE = 1, /* has no counter; its count follows from the others */
	ARC_FAKE = 2,    /* a call that may not return, or a non-local entry */
	ARC_FALLTHROUGH = 4,
	ARC_THROW = 8, /* not in the file: graph_build() works it out */
};

struct arc {
	uint32_t from;
	uint32_t to;
	uint32_t flags;
	uint32_t position; /* within its function, in file order */
	uint32_t counter;  /* unless it is on the tree */
};

/* One line listed by one block. A block's list is cut into runs where it names a file. */
struct mention {
	uint32_t block;
	uint32_t file;
	uint32_t line; /* 0 stands for a run with no lines */
	bool starts_run;
};

/* A decision instrumented for MC/DC. */
struct condition {
	uint32_t block;
	uint32_t terms; /* 1 to 64 */
};

struct slice {
	uint32_t first;
	uint32_t count;
};

struct notes_function {
	struct span name;
	uint64_t name_hash; /* taken while the name is in the cache */
	uint32_t ident;
	uint32_t line_checksum;
	uint32_t graph_checksum;
	uint32_t file;
	uint32_t start_line;
	uint32_t start_column;
	uint32_t end_line; /* 0 if the format has none */
	uint32_t block_count;
	uint32_t counter_count;
	struct slice arcs; /* by source block */
	struct slice mentions;
	struct slice conditions;
	bool artificial; /* made up by the compiler; gcov reports nothing of it */
	/* Only after notes_reveal_coroutines() */
	bool is_coroutine_body;
	bool starts_coroutine; /* it has the coroutine's name, and only sets up its frame */
};

struct notes {
	struct gcov_format format;
	uint32_t stamp;
	struct span directory; /* where the compiler ran; may be empty */
	span_list files;       /* normalized, and each one once */
	span_list spellings;   /* of each of those, as it was first written */
	VECTOR(struct notes_function) functions;
	VECTOR(struct arc) arcs;
	VECTOR(struct mention) mentions;
	VECTOR(struct condition) conditions;
	struct table by_ident;
};

/* Takes a window that has just been opened. A failure to read looks like the end of the file here,
 * so an error from closing the window must go before this one. */
bool notes_read(struct notes *notes, struct file_window *window, struct arena *arena,
		struct error *error);

/* GCC moves the body of a coroutine into a function that it marks as artificial. This takes the
 * mark off, so that the lines and branches of the body are counted. */
void notes_reveal_coroutines(struct notes *notes, struct arena *arena);

/* NULL if there is no such function. */
const struct notes_function *notes_find(const struct notes *notes, uint32_t ident);

void notes_free(struct notes *notes);

/* The arguments of a "%.*s" that shows a function's name, which can be very long. */
#define FUNCTION_NAME(function) SPAN_ARGS(span_first((function)->name, 160))

#endif
