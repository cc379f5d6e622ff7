/* Modules: the executables and shared libraries that hold LLVM's coverage mapping.
 * This finds the sections that the other readers take. */
#ifndef COVFOLD_LLVM_MODULE_H
#define COVFOLD_LLVM_MODULE_H

#include "llvm/binary.h"

enum section_kind {
	SECTION_FILES,     /* a table of source files for each translation unit */
	SECTION_FUNCTIONS, /* the mapping of each function */
	SECTION_COUNTERS,
	SECTION_BITMAP, /* for MC/DC */

	/* A raw profile has a copy of these two. The records say where each function's counters
	 * are. */
	SECTION_RECORDS,
	SECTION_NAMES,

	/* With binary correlation they have these sections, and the profile has no copy. */
	SECTION_CORRELATED_RECORDS,
	SECTION_CORRELATED_NAMES,

	SECTION_KINDS
};

/* Longer ids are cut to this. */
enum { LONGEST_BUILD_ID = 64 };

/* The unused bytes are 0. */
struct build_id {
	uint64_t size; /* 0 if there is none */
	uint8_t bytes[LONGEST_BUILD_ID];
};

struct build_id build_id_of(struct span bytes);

uint64_t build_id_hash(const struct build_id *id);

/* Appends the id in hexadecimal, as `readelf -n` prints it. */
void build_id_print(const struct build_id *id, struct buffer *out);

/* A plain value, which can be sent between processes. */
struct module {
	struct file_part sections[SECTION_KINDS]; /* a missing one is empty */
	uint64_t addresses[SECTION_KINDS];
	struct build_id id;
	uint32_t pointer_size;
	uint32_t swapped;
	bool is_member;     /* of a static library, and so not linked */
	bool has_symbols;   /* so it was not stripped */
	bool is_debug_file; /* the sections that are loaded are empty */
};

#define DEBUG_FILE_FAULT \
	"it is a split file of debugging information; give the program as it was before it was stripped"

static inline bool module_has_mapping(const struct module *module)
{
	return module->sections[SECTION_FILES].size > 0;
}

static inline bool module_has_names(const struct module *module)
{
	return module->sections[SECTION_NAMES].size > 0 ||
	       module->sections[SECTION_CORRELATED_NAMES].size > 0;
}

static inline struct part_reader module_read(const struct module *module, enum section_kind kind,
					     struct binary *file, struct buffer *window)
{
	return part_open(file, module->sections[kind], module->swapped, window);
}

/* For a sound file that has no coverage mapping, it succeeds and leaves the sections empty. Set
 * `is_member`, and zero the rest. */
bool module_open(struct module *module, struct binary *file, struct buffer *window,
		 struct error *error);

#define ARCHIVE_MAGIC SPAN("!<arch>\n")

/* Calls `add` for each member of a static library that has a mapping. Others may be of any kind. */
void module_list_members(struct binary *file,
			 void (*add)(void *context, const struct module *member), void *context);

/* A thin library only names its members. This appends their paths, each with a NUL. */
void module_list_thin_members(const char *path, struct buffer *paths);

#endif
