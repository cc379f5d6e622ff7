/* What the branches of a source mean in its text: the condition, the case or the loop of each.
 *
 * LLVM's regions say where their conditions are. For gcov's data that is worked out from the routes
 * (dealing.h). Where it is not certain, a branch has only the statement that it is in, or nothing.
 */
#ifndef COVFOLD_ANALYSIS_CHOICES_H
#define COVFOLD_ANALYSIS_CHOICES_H

#include "analysis/accounts.h"
#include "base/table.h"

enum choice_kind {
	CHOICE_CONDITION,
	CHOICE_WHOLE,   /* a decision that is tested again after its conditions */
	CHOICE_RANGE,   /* of a range-for; true is one more element */
	CHOICE_CASE,    /* some labels with one statement; true is that the switch chose them */
	CHOICE_NO_CASE, /* a switch with no default; true is that no case matched */
	CHOICE_MACRO,   /* the use of one, for the conditions that LLVM knows within it */
	CHOICE_INSIDE,  /* statements with tests that their text does not show */
};

/* Lines that run only if a decision goes one way. */
struct lead {
	uint32_t first;
	uint32_t last;
	uint32_t shared_from; /* the lines from here up to `first` may have other code too */
};

struct choice {
	struct span text; /* within the source's */
	enum choice_kind kind;
	uint32_t line;
	uint32_t last_line;
	uint32_t decision_line; /* the last of its decision */
	bool is_negated;        /* being true, it works for its decision to be false */
	bool is_compound;       /* it has several tests */
	bool has_senses;
	uint8_t said;         /* for the findings */
	struct lead leads[2]; /* by the sense of its decision */
	uint64_t taken[2];    /* by its own, over all instances */

	/* The conditions of its decision, or the labels of a case, in order. There may be none. */
	struct choice **parts;
	uint32_t part_count;
};

struct meaning {
	struct choice *choice; /* NULL if there is none */
	uint8_t sense;         /* an enum sense */
	bool was_reached;      /* its test was */
};

/* Set the first two, and zero the rest. It takes its memory from the text's arena. */
struct chooser {
	const struct source *sum;
	struct accountant *accountant;
	struct meaning **meanings; /* by block */
	bool *is_done;             /* by function, and then by statement */
	bool is_optimised;         /* by a pragma or an attribute, which the routes do not show */
	struct table choices;
	struct decisions *decisions;
};

/* One for each branch of a block of the sum, or NULL. The text must fit the data. */
const struct meaning *choices_of(struct chooser *chooser, const struct branch_block *block);

#endif
