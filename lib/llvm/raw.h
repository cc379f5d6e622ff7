/* Raw profiles (.profraw), of versions 8 to 11.
 *
 * A file holds one profile for each module of the process that wrote it. A profile has the counters
 * of its module, and a copy of the module's records and names. */
#ifndef COVFOLD_LLVM_RAW_H
#define COVFOLD_LLVM_RAW_H

#include "llvm/module.h"

enum { OLDEST_RAW_VERSION = 8, NEWEST_RAW_VERSION = 11 };

/* How records and counters are laid out. */
struct raw_format {
	uint8_t version;
	uint8_t pointer_size;
	uint8_t counter_size; /* 8, or 1 if a counter only says whether its code ran */
	bool swapped;
};

struct raw_profile {
	struct raw_format format;
	struct build_id id;
	struct file_part records;
	struct file_part counters;
	struct file_part bitmap;
	struct file_part names;
	uint64_t record_count;
	uint64_t end; /* of all but its value data */
};

/* Reads the header of the profile at `offset`, and checks that the file holds all its parts. */
bool raw_open(struct raw_profile *profile, struct binary *file, uint64_t offset,
	      struct error *error);

/* Returns the offset of what follows the profile, which is the file's size if nothing does. */
uint64_t raw_next(const struct raw_profile *profile, struct binary *file, struct buffer *window);

/* The sum of all its counters. */
uint64_t raw_total_count(const struct raw_profile *profile, struct binary *file,
			 struct buffer *window);

struct raw_record {
	uint64_t name_hash; /* llvm_hash() of the function's name */
	uint64_t flow_hash; /* the compiler's hash of its control flow */
	uint64_t counters;  /* pointers, as the linker left them */
	uint64_t bitmap;
	uint32_t counter_count;
	uint32_t bitmap_size;
};

uint32_t raw_record_size(struct raw_format format);

/* Takes one record off the cursor. */
struct raw_record raw_record_read(struct cursor *cursor, struct raw_format format);

/* A hash of a module's records and names, or of their copies in a profile. It pairs the two where
 * there is no build id. */
uint64_t raw_fingerprint(struct binary *file, struct file_part records, struct file_part names,
			 struct buffer *window);

/* A weaker one, for records that the runtime has changed or padded. */
uint64_t raw_shape(struct binary *file, struct file_part records, struct file_part counters,
		   struct file_part names, struct buffer *window);

/* Whether its one function is main(), as in the programs that try a compiler. */
bool raw_has_only_main(const struct raw_profile *profile, struct binary *file,
		       struct buffer *window);

/* Adds the bytes of a part to a hash. */
uint64_t hash_part(uint64_t hash, struct binary *file, struct file_part part,
		   struct buffer *window);

#endif
