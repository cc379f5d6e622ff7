/* What a file is, by its first bytes. */
#ifndef COVFOLD_LLVM_MAGIC_H
#define COVFOLD_LLVM_MAGIC_H

#include <stdint.h>

#include "base/span.h"

#define RAW_SUFFIX ".profraw"
#define INDEXED_SUFFIX ".profdata"
#define PACKED_SUFFIXES RAW_SUFFIX ".gz", INDEXED_SUFFIX ".gz"

#define RAW_MAGIC_64 UINT64_C(0xff6c70726f667281)
#define RAW_MAGIC_32 UINT64_C(0xff6c70726f665281)
#define INDEXED_MAGIC UINT64_C(0x8169666f72706cff)

/* It reaches to the type of an ELF file. */
enum { LLVM_HEAD_SIZE = 18 };

enum llvm_file {
	LLVM_OTHER,
	LLVM_PROGRAM, /* an executable or a shared library, with or without coverage */
	LLVM_OBJECT,  /* any other ELF file */
	LLVM_RAW,
	LLVM_INDEXED,
	LLVM_TRAINING, /* a profile of either kind that is for the optimiser */
	LLVM_PACKED,   /* one that gzip has compressed */
};

/* `head` is the first bytes of the file. If they tell nothing, as those of an empty profile, this
 * goes by the suffix. */
enum llvm_file llvm_kind_of(const char *name, struct span head);

/* The same for the file `name` in the open `directory` (or AT_FDCWD). One that may not be read is
 * taken for a program if it is named like one. */
enum llvm_file llvm_file_kind(int directory, const char *name);

/* Returns "Mach-O" or "COFF" if a file of that format begins with `head`; otherwise NULL. */
const char *llvm_foreign_format(struct span head);

/* Checks the flags in the upper half of a profile's version. Returns what kind of profile they
 * stand for, if that is one that is not read; otherwise NULL. */
const char *llvm_refused_variant(uint64_t version);

#define VARIANT_BYTE_COUNTERS (UINT64_C(1) << 60)

#endif
