/* Branches and MC/DC conditions in words, for the reports that people read. */
#ifndef COVFOLD_REPORT_BRANCH_WORDS_H
#define COVFOLD_REPORT_BRANCH_WORDS_H

#include "base/arena.h"
#include "model/source.h"

/* Returns a clause for each branch of `block`, which says what happened or never did:
 *
 *     never went to line 72                          from a build, with NEEDS_TARGETS
 *     the condition at column 9 was never true       from clang's source-based data
 *     branch 1 was taken                             from a tracefile
 *     condition 2 of 3 was never decisive when true  MC/DC
 *
 * Branches with the same target are told apart by number. A clause may quote a label, so a report
 * must escape it. The clauses live in `arena`, and each ends in NUL. */
const struct span *branch_words(const struct branch_block *block, struct arena *arena);

#endif
