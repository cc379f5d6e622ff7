/* Indexed profiles (.profdata), of versions 7 to 14: what llvm-profdata merge writes.
 * They have the counters by the names of functions, and do not say which module counted what. */
#ifndef COVFOLD_LLVM_INDEXED_H
#define COVFOLD_LLVM_INDEXED_H

#include "llvm/counts.h"
#include "llvm/module.h"
#include "llvm/slice.h"

struct indexed_profile {
	uint32_t version;
	struct file_part buckets; /* the offset of each */
	uint64_t name_count;
	struct file_part ids; /* of the modules that ran; empty before version 9 */
};

bool indexed_open(struct indexed_profile *profile, struct binary *file, struct error *error);

/* The sum of all its counters. */
uint64_t indexed_total_count(struct binary *file, struct buffer *window);

/* Takes the next id off a reader of profile->ids. The reader fails if that is damaged. */
struct build_id indexed_next_id(struct part_reader *ids);

/* Replaces the contents of `table` with the functions of the slice. */
bool indexed_read(struct binary *file, struct name_slice slice, struct count_table *table,
		  struct buffer *window, struct error *error);

#endif
