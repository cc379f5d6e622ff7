/* Every difference between compilers and their versions.
 *
 * The rest of lib/gcov asks for a property here and never for a version number, so that a new
 * compiler release touches format.c alone. docs/compilers.md describes the formats. */
#ifndef COVFOLD_GCOV_FORMAT_H
#define COVFOLD_GCOV_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

/* Whose way of turning arc counts into line counts applies. */
enum counting_rules {
	RULES_GCC_7, /* a line counts the blocks that list it */
	RULES_GCC_8, /* a line counts the times that control entered it or looped within it */
	RULES_LLVM,  /* likewise, with other attachments and another search for loops */
};

struct gcov_format {
	uint32_t major;
	uint32_t minor;
	bool too_old;
	bool newer; /* than any known; read as the newest */

	/* Layout */
	uint32_t length_unit;   /* bytes to a unit of record or string length */
	bool header_checksum;   /* a word after the stamp */
	bool header_directory;  /* the compiler's working directory, in notes */
	bool header_flag;       /* a last word, in notes */
	bool function_range;    /* the artificial flag, the start column and the end line */
	bool range_is_real;     /* clang fills those three in, but llvm-cov rightly ignores them */
	bool block_count_word;  /* otherwise a BLOCKS record has one word a block */
	bool condition_records; /* before them, their counter tag meant something else */
	bool arcs_for_all;      /* every block but the exit has an ARCS record */
	bool closed_notes;      /* notes end in zero words, as counts do */
	uint32_t closing_words; /* how many */
	bool counts_may_be_few; /* notes often list functions that the counts lack */
	bool stamp_is_a_hash;   /* so two compilations can share it */

	/* Counting */
	enum counting_rules rules;
	bool drops_uncounted;   /* a function that the counts lack is left out, not zero */
	bool inverts_loops;     /* in C++, it may turn the test of a loop round */
	bool branch_labels;     /* branches are named by block numbers, not by position */
	bool unreached_by_line; /* a branch is "-" if its line never ran, not if its block */
};

/* The format of GCC's files with this version word. */
struct gcov_format format_of_version(uint32_t version);

/* Clang writes one of GCC's version words. Its first function gives it away. */
void format_detect_clang(struct gcov_format *format, uint32_t stamp, uint32_t first_ident,
			 uint32_t first_graph_checksum);

#endif
