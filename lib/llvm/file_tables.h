/* The tables of source files in a module: one for each translation unit. */
#ifndef COVFOLD_LLVM_FILE_TABLES_H
#define COVFOLD_LLVM_FILE_TABLES_H

#include "base/arena.h"
#include "llvm/binary.h"

struct file_table {
	uint64_t key;          /* by which functions refer to it */
	struct span directory; /* where the compiler ran */

	/* A mapping's index of a file is one more than its index here. */
	const struct span *names;     /* normalized */
	const struct span *spellings; /* the same before that */
	size_t count;
};

/* Takes the next table off the section, which must not be at its end. The table lives in `arena`
 * and `plain`, and until the section is read again. */
bool file_table_read(struct file_table *table, struct part_reader *section, struct arena *arena,
		     struct buffer *plain, struct error *error);

#endif
