/* Files the counts of one object test by test, and sparsely.
 *
 * A test gets the functions that it called and the lines that it ran. Each such line comes with all
 * the branches and conditions that the object has there. Everything lives in the object's arena. */
#ifndef COVFOLD_GCOV_HITS_H
#define COVFOLD_GCOV_HITS_H

#include "gcov/object.h"

struct hits {
	struct object *object;
	struct table lines;            /* struct forking_line, by file and line */
	struct forking_line **line_of; /* by record; made by the first hits_move() */
};

/* Registers the branches or conditions that `block` adds up for a record. Call it for all of them
 * before any counts are added. */
void hits_watch(struct hits *hits, uint32_t record, struct branch_block *block);

/* Moves what the latest counts file has added to the object over to `test`, and so leaves the
 * object at zero. Branches that were reached on a line with no count go to `rest`. */
void hits_move(struct hits *hits, bool with_functions, const struct object_target *test,
	       const struct object_target *rest);

#endif
