/* The counters of each function, whichever kind of profile they come from. */
#ifndef COVFOLD_LLVM_COUNTS_H
#define COVFOLD_LLVM_COUNTS_H

#include "base/table.h"

struct profile_counts {
	uint64_t flow_hash;
	const uint64_t *counters;
	uint32_t counter_count;
	struct span bitmap;
	const struct profile_counts *next; /* with the same name */
};

/* Zero it to begin. */
struct count_table {
	struct arena arena;
	struct table by_name;
	bool is_of_llvm_18; /* as in struct bitmap */
};

/* The table borrows the counters and the bitmap. */
void count_table_add(struct count_table *table, uint64_t name_hash, struct profile_counts counts);

enum count_match {
	COUNTS_ABSENT, /* the function never ran, or the linker dropped it */
	COUNTS_FOUND,
	COUNTS_OF_ANOTHER, /* the name is there, but only with another control flow */
};

/* Static functions of files with one base name can agree in both hashes. Nothing tells them apart,
 * so their counts are added up, in `scratch`. */
enum count_match count_table_find(const struct count_table *table, uint64_t name_hash,
				  uint64_t flow_hash, struct arena *scratch,
				  struct profile_counts *counts);

/* Both empty the table. The first keeps its memory for reuse. */
void count_table_reset(struct count_table *table);
void count_table_free(struct count_table *table);

#endif
