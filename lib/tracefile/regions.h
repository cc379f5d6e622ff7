/* The records that only a fragment of version 2 has. docs/llvm.md describes them.
 *
 *     RG:kind,line,column,line,column,count,site[,count,detail[,vector]]
 *     RG:pruned,line,0,line,0,0,0,0,records
 *     RC:line,checksum */
#ifndef COVFOLD_TRACEFILE_REGIONS_H
#define COVFOLD_TRACEFILE_REGIONS_H

#include "base/buffer.h"
#include "model/region.h"

/* Writes the regions of `source`, its pruned lines, and the checksums of the lines that they may
 * make. */
void region_records_write(const struct source *source, struct buffer *out);

/* Each parses what follows "RG:", and returns false if that is not such a record, or is malformed.
 * The region borrows from it. */
bool pruned_record_parse(struct span value, struct pruned_lines *pruned);
bool region_record_parse(struct span value, struct region *region);

#endif
