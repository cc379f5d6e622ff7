/* The names of functions, by the hashes with which LLVM's records refer to them.
 *
 * A module has a compressed chunk of names for each translation unit. Programs that link the same
 * objects have the same chunks, so a table is kept from one module to the next. */
#ifndef COVFOLD_LLVM_NAMES_H
#define COVFOLD_LLVM_NAMES_H

#include "base/table.h"
#include "llvm/binary.h"
#include "llvm/slice.h"

/* Zero it to begin. */
struct name_table {
	struct arena arena;
	struct table names;  /* struct span */
	struct table chunks; /* those that have been read, for a slice */
	struct buffer plain;
};

/* Adds the names of a section that are in the slice. */
bool names_read(struct name_table *table, struct part_reader section, struct name_slice slice,
		struct error *error);

/* Returns NULL if there is no such name. */
static inline const struct span *names_find(const struct name_table *table, uint64_t hash)
{
	return table_find(&table->names, hash, NULL, NULL);
}

/* Leaves the table empty and fit for reuse. */
void names_free(struct name_table *table);

#endif
