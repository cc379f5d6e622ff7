/* One section of a tracefile, held until its end_of_record shows that it is whole.
 * Records may come in any order, and repeated ones add up. Zero it, and then clear it, to begin. */
#ifndef COVFOLD_TRACEFILE_SECTION_H
#define COVFOLD_TRACEFILE_SECTION_H

#include "base/error.h"
#include "base/vector.h"
#include "model/region.h"

/* An FNDA or FNA record that has not found its FN or FNL yet. */
struct call_record {
	struct span name;
	uint64_t count;
	uint32_t leader; /* only for FNA */
	bool is_alias;
	uint64_t place; /* the line of the tracefile */
};

struct leader_record {
	uint32_t index;
	uint32_t start_line;
	uint32_t end_line;
	bool is_ambiguous; /* another has the same index, so the aliases have no known line */
};

/* A BRDA or MCDC record. */
struct branch_record {
	struct branch branch;
	struct span label; /* empty if it is just a number, which is then `position` */
	uint64_t position; /* for MCDC: twice the index of the term, and 1 more for false */
	uint32_t line;
	uint32_t block; /* for MCDC: the number of terms */
};

typedef VECTOR(struct branch_record) branch_records;

/* The plain blocks of one size on one line. */
struct block_place {
	uint32_t line;
	uint32_t count;
};

/* The records of one kind of fault that a section has left out. */
struct dropped_records {
	uint64_t count;
	uint64_t place; /* the line of the tracefile that has the first; 0 if no single one does */
	struct error cause; /* of the first */
};

struct section {
	bool restarts_begin_blocks; /* as in struct tracefile_options */
	struct arena *arena;        /* for all texts */
	VECTOR(struct line) lines;
	VECTOR(struct checksum) checksums;
	VECTOR(struct claims) versions;
	VECTOR(struct function) functions;
	VECTOR(struct region) regions;
	VECTOR(struct pruned_lines) pruned;
	VECTOR(struct block_place) gcc_blocks; /* as a fragment names them */
	VECTOR(struct call_record) calls;
	VECTOR(struct leader_record) leaders;
	branch_records records[BLOCK_TYPES];

	/* Made by section_close() */
	VECTOR(struct branch_block) blocks;
	struct branch
		*branches; /* of those blocks, if they are just the BRDA records in turn; or NULL */

	struct dropped_records malformed;
	struct dropped_records unknown_functions; /* FNDA with no FN, or FNA with no FNL */
};

void section_clear(struct section *section, struct arena *arena);
void section_free(struct section *section);

void section_drop(struct dropped_records *dropped, uint64_t place, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Joins the records that belong together, and drops those that lack their partner. */
void section_close(struct section *section);

/* `letters` is what the input can say of the kinds of its branches. */
void section_set_letters(struct section *section, enum letters letters);

void section_fold(const struct section *section, struct coverage *coverage);

/* The quick way for a section that is all of its source, in the section's arena. Returns false if
 * it has unusual or repeated records, which only a fold adds up. It may change their order. */
bool section_to_source(struct section *section, struct source *source);

#endif
