/* The records inside a section, as every lcov and many other tools write them. */
#ifndef COVFOLD_TRACEFILE_RECORDS_H
#define COVFOLD_TRACEFILE_RECORDS_H

#include "base/hash.h"
#include "tracefile/dialect.h"
#include "tracefile/section.h"

/* The kinds of coverage to keep. Records of the other kinds are dropped. */
/* Set the first three members for each section, and zero the rest. */
struct record_parser {
	struct section *section;
	uint32_t input;
	struct kinds kinds;

	uint64_t place; /* the line of the tracefile; the caller keeps it up to date */

	/* What the section has shown so far */
	enum dialect dialect;
	bool has_old_functions; /* FN, which no writer of the `f` letter uses */
	bool has_letter_e;
	bool has_letter_f; /* or U, which came with it */
	uint64_t negatives;
	uint64_t first_negative; /* the line of the tracefile */
	size_t next_function;    /* the likeliest owner of the next FNDA */
};

/* Adds what an FN record says. */
static inline void records_add_function(struct record_parser *parser, struct span name,
					uint32_t start_line, uint32_t end_line)
{
	parser->has_old_functions = true;
	if (!parser->kinds.functions)
		return;

	const uint64_t hash = hash_bytes(name);
	const struct span copy = arena_copy(parser->section->arena, name);

	*vector_push(&parser->section->functions) =
		(struct function){ copy, hash, 0, start_line, end_line };
}

/* Adds what a BRDA or BA record says. */
static ALWAYS_INLINE void records_add_branch(struct record_parser *parser,
					     struct branch_record record)
{
	parser->has_letter_e |= record.branch.kind == BRANCH_EXCEPTION;
	parser->has_letter_f |= record.branch.kind == BRANCH_FALLTHROUGH || record.branch.excluded;
	if (parser->kinds.branches)
		*vector_push(&parser->section->records[BLOCK_BRANCHES]) = record;
}

/* Whether a record with this tag and value holds data, and so belongs in a section. Totals do
 * not: they are always worked out anew, so wrong and misspelt ones do no harm. */
bool record_holds_data(struct span tag, struct span value);

bool record_is_known(struct span tag);

/* False for a record of a kind that is switched off; it does not matter if that is malformed. */
bool record_is_wanted(const struct kinds *kinds, struct span tag);

/* Parses any record that holds data. A malformed one leaves the section as it was. */
bool records_parse(struct record_parser *parser, struct span tag, struct span value,
		   struct error *error);

#endif
