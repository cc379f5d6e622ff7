/* Pairs the branch blocks of inputs that had no kind letters with those of inputs that had.
 *
 * A poorer dialect writes a line's blocks in the same order, only with less said about them. So
 * the n-th block of a signature goes to the n-th richer block that could have been written so.
 * One that finds no partner stays a block of its own. */
#ifndef COVFOLD_FILTER_LETTERS_H
#define COVFOLD_FILTER_LETTERS_H

#include "model/group.h"

/* Clang marks no branch as a fall-through, so its blocks would stay apart from GCC's for the same
 * condition. This pairs them, as if they had no letters. It needs the data of all shards. A
 * fragment names the plain blocks that are GCC's, so in fragments the other plain ones are clang's.
 */
void letters_pair_compilers(struct source_group *group, bool from_fragments);

/* Afterwards, equal blocks of different tests and sides have equal keys. */
void letters_pair(struct source_group *group);

#endif
