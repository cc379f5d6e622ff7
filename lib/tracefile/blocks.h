/* From a section's BRDA and MCDC records to blocks, which are added to section->blocks.
 *
 * The records with one line and block number form a block, wherever they stand. The number then
 * only ranks the block. Records with one label add up, and numeric labels give the order. */
#ifndef COVFOLD_TRACEFILE_BLOCKS_H
#define COVFOLD_TRACEFILE_BLOCKS_H

#include "tracefile/section.h"

void blocks_of_branches(struct section *section);

/* A group that lacks a whole term is dropped as malformed. */
void blocks_of_conditions(struct section *section);

#endif
