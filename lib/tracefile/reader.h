/* Tracefile reader: one part of one input, from the disk into a fold table.
 *
 * A section is folded only once it is known to be whole, so one that is cut off adds nothing. A
 * malformed record is left out. Each problem names the file and the line. Nothing is repaired. */
#ifndef COVFOLD_TRACEFILE_READER_H
#define COVFOLD_TRACEFILE_READER_H

#include "model/fold.h"
#include "tracefile/fragment.h"
#include "tracefile/records.h"
#include "tracefile/window.h"

struct tracefile_unit {
	struct input_part part;
	struct span test; /* the value of the last TN record before the part */
	uint32_t input;   /* its number, for claims */
	enum side side;
};

/* What a part showed of its input. Zero it to begin. */
struct tracefile_facts {
	struct tracefile_style style;          /* the poorest that holds its records */
	struct tracefile_style fragment_style; /* the richest that its fragment comments ask for */
	shard_list shards;
};

struct tracefile_options {
	struct kinds kinds;
	bool forget_tests;
	bool warns_of_names;     /* of tests, if a tracefile will have to change them */
	bool keeps_inputs_apart; /* see struct source_key */

	/* Where the branch numbers of a block start again, another block begins, as lcov 2.5 would
	 * count it. Otherwise those are repeated records, and add up. */
	bool restarts_begin_blocks;
	/* Check compressed data before any of it is folded. It is read twice then, which is worth
	 * it only if a damaged input would not stop the run. */
	bool verify_first;

	/* The path under which to fold a source, lasting until the next call; empty to drop it. */
	struct span (*rename)(void *context, struct span name, problem_list *problems);
	void *rename_context;
};

/* Set the options and zero the rest, which is memory kept from one unit to the next. */
struct tracefile_reader {
	struct tracefile_options options;
	struct buffer text;
	struct section section;
	struct arena test_arena;
};

/* The form in which a unit travels to a worker, which begins with its path and a NUL. The decoded
 * unit borrows from those bytes. */
void tracefile_unit_encode(const struct tracefile_unit *unit, struct buffer *encoded);
struct tracefile_unit tracefile_unit_decode(struct span encoded);

void tracefile_fold(struct tracefile_reader *reader, const struct tracefile_unit *unit,
		    struct fold *fold, struct tracefile_facts *facts, problem_list *problems);

/* A generous estimate of the memory that the unit takes. It reads all of the unit. */
uint64_t tracefile_need(const struct tracefile_unit *unit);

/* Frees its memory. The reader can still be used. */
void tracefile_reader_free(struct tracefile_reader *reader);

#endif
