/* What a module says of the functions of one slice: their mappings, and the sources of those. */
#ifndef COVFOLD_LLVM_CONTENTS_H
#define COVFOLD_LLVM_CONTENTS_H

#include "model/problem.h"
#include "llvm/file_tables.h"
#include "llvm/module.h"
#include "llvm/names.h"

struct mapped_source {
	struct span path; /* empty if the source is not wanted */
	uint64_t path_hash;
	uint32_t origin; /* enum origin */

	/* For whoever folds the functions */
	struct coverage *coverage;
	uint64_t epoch; /* in which `coverage` is valid */
};

/* A table of files, after the path rules. */
struct source_table {
	struct mapped_source **sources;
	size_t count;
	bool is_wanted;      /* any of them */
	uint64_t paths_hash; /* with their origins */
};

struct mapped_function {
	uint64_t name_hash;
	uint64_t flow_hash;
	uint64_t offset; /* of its record, in the module */
	const struct source_table *table;
	struct span mapping;
	bool is_placeholder;
};

struct module_file {
	const char *path;
	uint64_t made; /* its time */
	bool never_ran;
};

/* Sets a path for each name of the table: empty to drop the source, or else ending in NUL. It may
 * set an enum origin for each too, which is 0 to begin with. */
typedef void table_locator(void *context, const struct module_file *module,
			   const struct file_table *table, struct span *paths, uint8_t *origins,
			   problem_list *problems);

/* Set the first two, and zero the rest. It can be used for one module after another. */
struct contents {
	table_locator *locate;
	void *locate_context;

	VECTOR(struct mapped_function *) functions; /* one for each name */
	struct name_table names;

	struct arena arena;
	struct arena scratch;
	struct buffer plain;
};

/* The mappings are not looked into. */
bool contents_read(struct contents *contents, const struct module_file *place,
		   const struct module *module, struct binary *file, struct name_slice slice,
		   struct buffer *window, problem_list *problems, struct error *error);

void contents_free(struct contents *contents);

#endif
