/* Tracefile reader: one part of one input, from the disk into a fold table.
 *
 * A section is folded only once it is known to be whole, so one that is cut off adds nothing. A
 * malformed record is left out. Each problem names the file and the line. Nothing is repaired.
 *
 * Most sections of a plain file are only skimmed for their ends. The table gets a reference to
 * each, and postponed.h reads it in the reduce. That saves the spill, and brings the sections of
 * one source together while they are in the cache. */
#ifndef COVFOLD_TRACEFILE_READER_H
#define COVFOLD_TRACEFILE_READER_H

#include "model/fold.h"
#include "model/stamp.h"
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
	bool has_postponed; /* sections, whose style is not yet known */

	struct buffer tests;       /* the roster's: each as it is written, with a NUL */
	char suite[LONGEST_STAMP]; /* its commit */

	/* From the stamps of a baseline */
	struct buffer digests;      /* each a uint64_t */
	char commit[LONGEST_STAMP]; /* the least */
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
	enum side dated_side; /* whose stamps are noted in the facts */
	bool postpones;       /* it pays only if the inputs stay in the page cache */
	bool skips_dropped;   /* such sections are not even checked */

	/* The path under which to fold a source, lasting until the next call; empty to drop it. */
	struct span (*rename)(void *context, struct span name, problem_list *problems);
	void *rename_context;
};

/* Set the options and zero the rest, which is memory kept from one unit to the next. */
struct tracefile_reader {
	struct tracefile_options options;
	struct buffer text;
	struct buffer skimmed;
	struct open_inputs inputs;
	struct section section;
	struct arena section_arena;
	struct arena test_arena;
	struct table part_lines; /* how many lines come before a part; in the next */
	struct arena arena;
};

/* The form in which a unit travels to a worker, which begins with its path and a NUL. The decoded
 * unit borrows from those bytes. */
void tracefile_unit_encode(const struct tracefile_unit *unit, struct buffer *encoded);
struct tracefile_unit tracefile_unit_decode(struct span encoded);

void tracefile_fold(struct tracefile_reader *reader, const struct tracefile_unit *unit,
		    struct fold *fold, struct tracefile_facts *facts, problem_list *problems);

/* Reads the text of a reference, which is of the source at `path`, into reader->skimmed, and parses
 * it into reader->section. That is closed, and has its texts in `arena`. Enriches *style. Returns
 * false if the section is left out. */
bool tracefile_parse(struct tracefile_reader *reader, const struct input_place *place,
		     const struct reference *reference, struct span path, struct arena *arena,
		     struct tracefile_style *style, problem_list *problems);

/* A generous estimate of the memory that the unit takes. It reads all of the unit. */
uint64_t tracefile_need(const struct tracefile_unit *unit);

/* Frees its memory. The reader can still be used. */
void tracefile_reader_free(struct tracefile_reader *reader);

#endif
